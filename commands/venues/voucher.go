package venues

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"storyhall/commands"
	"storyhall/commands/orders"
	"storyhall/commands/review"
	"storyhall/events"
	"storyhall/internal/money"
	"storyhall/internal/problem"
	"storyhall/internal/show"
	"storyhall/internal/store"
	"storyhall/internal/venue"
)

// Expiry is the one timer of a voucher, however many of it are sold.
const Expiry commands.Timer = "voucher.expiry"

const (
	// mostUnexpired bounds the vouchers among which a code is looked for, and which a takedown ends in one commit.
	mostUnexpired = 300
	longestLife   = 5 // years
	expiryReason  = "voucher_expired"
)

// The refusals of an owner's commands about vouchers.
var (
	ErrVenueNotListed  = problem.New(http.StatusConflict, "venue_not_listed", "Only a venue that is published and open can sell vouchers.")
	ErrTooManyVouchers = problem.New(http.StatusConflict, "too_many_vouchers", "A venue has at most 300 vouchers that have not expired.")
	ErrStockTaken      = problem.New(http.StatusConflict, "stock_taken", "More than that have been claimed already.")
)

var (
	// Vouchers holds every voucher.
	Vouchers = store.NewDocs[venue.Voucher](commands.Schema, "voucher")
	byExpiry = store.NewSets(commands.Schema, "vouchers-by-expiry") // of each venue

	voucherOwner = commands.OwnerOf("voucher", func(tx *commands.Tx, id string) (string, error) {
		v, found := Vouchers.Find(tx, id)
		if !found {
			return "", venue.ErrNoSuchVoucher
		}
		return Venues.Get(tx, v.Venue).Owner, nil
	})
)

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, _ events.VoucherChange) {
		v := Vouchers.Edit(s, e.Subject)
		if v.Venue != "" {
			byExpiry.Remove(s, v.Venue, store.RankTime(v.ExpiresAt, e.Subject))
		}
		v.Apply(e)
		byExpiry.Add(s, v.Venue, store.RankTime(v.ExpiresAt, e.Subject))
	})
	review.Register(review.Kind{
		Name: venue.VoucherKind, Automatic: true,
		Content: func(tx *commands.Tx, id string) review.Content {
			v := Vouchers.Get(tx, id)
			return review.Content{Author: v.Issuer, Texts: []string{v.Title, v.Rules}}
		},
		Pass: func(tx *commands.Tx, id string) error {
			tx.Emit(id, events.VoucherApproved{})
			return nil
		},
		Reject: func(tx *commands.Tx, id, reason string) error {
			tx.Emit(id, events.VoucherRejected{Reason: reason})
			return Expire(tx, id)
		},
	})
}

// latest returns the vouchers of a venue that expire last: all that have not, and the last of those that have.
func latest(tx *commands.Tx, venueID string, limit int) []string {
	members := byExpiry.Range(tx, venueID, store.Range{Descending: true, Limit: limit})
	for i, member := range members {
		members[i] = store.ID(member)
	}
	return members
}

// IssueVoucher puts a voucher on sale. With a stock and a window, it is a flash sale.
type IssueVoucher struct {
	OneVenue
	Title        string       `json:"title" minLength:"1" maxLength:"100"`
	Rules        string       `json:"rules,omitempty" maxLength:"1000" doc:"When and on what it can be used"`
	Price        money.Amount `json:"price" minimum:"0" maximum:"100000000"`
	FaceValue    money.Amount `json:"face_value" minimum:"1" maximum:"100000000" doc:"What it is worth at the venue"`
	Stock        int          `json:"stock,omitempty" minimum:"1" maximum:"100000000" doc:"Without it there is no end to them"`
	LimitPerUser *int         `json:"limit_per_user,omitempty" minimum:"0" maximum:"100000000" doc:"1 by default; 0 for no limit"`
	StartsAt     show.Moment  `json:"starts_at,omitempty" maxLength:"40" doc:"Of the sale; now by default. Times are RFC 3339 or, without an offset, the venue's local time"`
	EndsAt       show.Moment  `json:"ends_at,omitempty" maxLength:"40" doc:"Of the sale; by default when it expires"`
	ExpiresAt    show.Moment  `json:"expires_at,omitempty" maxLength:"40" doc:"By default 90 days after ends_at or, without that, a year after starts_at"`
}

// VoucherOutcome is where a command left a voucher.
type VoucherOutcome struct {
	ID     string     `json:"id"`
	Status venue.Sale `json:"status" enum:"in_review,rejected,upcoming,on_sale,sold_out,ended,expired"`
	Reason string     `json:"reason,omitempty" doc:"Why it was rejected"`
}

// Issue decides IssueVoucher.
func Issue(tx *commands.Tx, c IssueVoucher) (VoucherOutcome, error) {
	place := Venues.Get(tx, c.ID)
	terms, err := c.terms(tx.Now, place.Zone())
	if err != nil {
		return VoucherOutcome{}, err
	}
	if !place.Listed() {
		return VoucherOutcome{}, ErrVenueNotListed
	}
	if all := latest(tx, c.ID, mostUnexpired); len(all) == mostUnexpired && !Vouchers.Get(tx, all[mostUnexpired-1]).Over(tx.Now) {
		return VoucherOutcome{}, ErrTooManyVouchers
	}
	id := tx.NewID()
	tx.Emit(id, events.VoucherIssued{Venue: c.ID, VoucherTerms: terms})
	review.Request(tx, venue.VoucherKind, id)
	return voucherOutcome(tx, id)
}

func (c IssueVoucher) terms(now time.Time, zone *time.Location) (t events.VoucherTerms, _ error) {
	starts, startsErr := c.StartsAt.In(zone, time.Time{})
	ends, endsErr := c.EndsAt.In(zone, time.Time{})
	expires, expiresErr := c.ExpiresAt.In(zone, time.Time{})
	if err := cmp.Or(startsErr, endsErr, expiresErr); err != nil {
		return t, err
	}
	if starts = cmp.Or(starts, now); expires.IsZero() && ends.IsZero() {
		expires = starts.AddDate(1, 0, 0)
	} else if expires.IsZero() {
		expires = ends.AddDate(0, 0, 90)
	}
	t = events.VoucherTerms{
		Title: strings.TrimSpace(c.Title), Rules: strings.TrimSpace(c.Rules), Price: c.Price, FaceValue: c.FaceValue, Stock: c.Stock,
		LimitPerUser: *cmp.Or(c.LimitPerUser, new(1)), StartsAt: starts, EndsAt: cmp.Or(ends, expires), ExpiresAt: expires,
	}
	switch {
	case t.Title == "":
		return t, problem.ErrInvalid.Withf("A voucher needs a title.")
	case !t.EndsAt.After(t.StartsAt) || !t.EndsAt.After(now):
		return t, problem.ErrInvalid.Withf("The sale must end after it starts, and not in the past.")
	case t.ExpiresAt.Before(t.EndsAt):
		return t, problem.ErrInvalid.Withf("A voucher can't expire before its sale ends.")
	case t.ExpiresAt.After(now.AddDate(longestLife, 0, 0)):
		return t, problem.ErrInvalid.Withf("A voucher must expire within %d years.", longestLife)
	}
	return t, nil
}

func voucherOutcome(tx *commands.Tx, id string) (VoucherOutcome, error) {
	err := tx.Settle()
	v := Vouchers.Get(tx, id)
	return VoucherOutcome{id, v.Sale(tx.Now, Venues.Get(tx, v.Venue).Listed()), v.Reason}, err
}

// RestockVoucher replaces a voucher's whole stock, of which some may be claimed already.
type RestockVoucher struct {
	ID    string `path:"id" json:"-"`
	Stock int    `json:"stock" minimum:"1" maximum:"100000000"`
}

// Restock decides RestockVoucher.
func Restock(tx *commands.Tx, c RestockVoucher) (VoucherOutcome, error) {
	if v := Vouchers.Get(tx, c.ID); c.Stock < v.Taken {
		return VoucherOutcome{}, ErrStockTaken.Withf("%d have been claimed already.", v.Taken)
	} else if c.Stock != v.Stock {
		tx.Emit(c.ID, events.VoucherRestocked{Stock: c.Stock})
	}
	return voucherOutcome(tx, c.ID)
}

// WithdrawVoucher ends a voucher's sale.
type WithdrawVoucher struct {
	ID     string `path:"id" json:"-"`
	Refund bool   `json:"refund,omitempty" doc:"Also let it expire now, which refunds those that are unused"`
}

// Withdraw decides WithdrawVoucher.
func Withdraw(tx *commands.Tx, c WithdrawVoucher) (VoucherOutcome, error) {
	if v := Vouchers.Get(tx, c.ID); !v.Withdrawn && !v.Expired {
		tx.Emit(c.ID, events.VoucherWithdrawn{})
	}
	if c.Refund {
		if err := Expire(tx, c.ID); err != nil {
			return VoucherOutcome{}, err
		}
	}
	return voucherOutcome(tx, c.ID)
}

// Expire ends a voucher.
func Expire(tx *commands.Tx, id string) error {
	if !Vouchers.Get(tx, id).Expired {
		tx.Emit(id, events.VoucherExpired{})
	}
	return nil
}

// RefundUnused answers a voucher's expiry, a page of its orders to a commit.
func RefundUnused(tx *commands.Tx, id string) error {
	Expiry.Cancel(tx, id)
	review.Withdraw(tx, venue.VoucherKind, id)
	if v := Vouchers.Get(tx, id); v.Taken > v.Redeemed {
		orders.RefundAll(tx, id, expiryReason)
	}
	return nil
}

// ExpireAll has the vouchers of a venue expire in the next commits.
func ExpireAll(tx *commands.Tx, venueID string) error {
	for _, id := range latest(tx, venueID, mostUnexpired) {
		if !Vouchers.Get(tx, id).Expired {
			Expiry.Set(tx, id, tx.Now)
		}
	}
	return nil
}
