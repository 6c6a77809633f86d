package shows

import (
	"cmp"
	"slices"
	"time"

	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/commands/notices"
	"storyhall/commands/orders"
	"storyhall/commands/venues"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/notice"
	"storyhall/internal/order"
	"storyhall/internal/problem"
	"storyhall/internal/show"
	"storyhall/internal/store"
	"storyhall/internal/venue"
)

const (
	usualLength   = 2 * time.Hour
	longestLength = 31 * 24 * time.Hour
)

// CancelReason is the reason of the refunds for a show that is off.
const CancelReason = "show_cancelled"

// News tells the next page of a show's buyers that it was moved or cancelled.
const News commands.Timer = "show.news"

var told = store.NewDocs[string](commands.Schema, "show-news") // the last order whose buyer has the news, while it spreads

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.ShowNewsAdvanced) {
		if told.Put(s, e.Subject, d.After); d.Finished {
			told.Delete(s, e.Subject)
		}
	})
}

// Times is when a show is.
type Times struct {
	StartsAt show.Moment `json:"starts_at" minLength:"1" maxLength:"40" doc:"RFC 3339 or, without an offset, the venue's local time. So are a show's other times"`
	EndsAt   show.Moment `json:"ends_at,omitempty" maxLength:"40" doc:"By default a show lasts as long as before, or two hours"`
}

func (t Times) checked(tx *commands.Tx, at string, saved events.ShowDate) (d events.ShowDate, err error) {
	d.Venue = cmp.Or(at, saved.Venue)
	v := venues.Venues.Get(tx, d.Venue)
	if d.Venue == "" || d.Venue != saved.Venue && !v.Listed() && (v.Status != venue.InReview || !v.Shows(tx.Actor)) {
		return d, venue.ErrNoSuchVenue
	}
	if d.StartsAt, err = t.StartsAt.In(v.Zone(), saved.StartsAt); err != nil {
		return d, err
	}
	if d.EndsAt, err = t.EndsAt.In(v.Zone(), saved.EndsAt); d.EndsAt.IsZero() {
		d.EndsAt = d.StartsAt.Add(cmp.Or(saved.EndsAt.Sub(saved.StartsAt), usualLength))
	}
	switch length := d.EndsAt.Sub(d.StartsAt); {
	case err != nil:
	case !d.StartsAt.After(tx.Now):
		err = problem.ErrInvalid.Withf("A show must start in the future.")
	case length <= 0 || length > longestLength:
		err = problem.ErrInvalid.Withf("A show must end after it starts, and within 31 days.")
	}
	return d, err
}

// MoveShow gives a show another time or venue.
type MoveShow struct {
	One
	VenueID string `json:"venue_id,omitempty" maxLength:"32" doc:"The same by default"`
	Times
}

// Move decides MoveShow. Tickets and seats stay. A new start or venue is told to the buyers, who may then refund.
func Move(tx *commands.Tx, c MoveShow) error {
	s, err := Open(tx, c.ID)
	if err != nil {
		return err
	}
	switch to, err := c.checked(tx, c.VenueID, s.ShowDate); {
	case err != nil:
		return err
	case !s.SaleStartsAt.Before(to.StartsAt):
		return problem.ErrInvalid.Withf("The sale must start before the show does.")
	case to.Venue != s.Venue || !to.StartsAt.Equal(s.StartsAt):
		tx.Emit(c.ID, events.ShowMoved{ShowDate: to, Refundable: Tables.Stock(tx, c.ID).Begun()})
	case !to.EndsAt.Equal(s.EndsAt):
		tx.Emit(c.ID, events.ShowMoved{ShowDate: to})
	}
	return nil
}

// AddDate makes another date of a show's tour.
type AddDate struct {
	MoveShow
	SaleTimes
}

// Repeat decides AddDate, as a draft with the show's words, terms, tiers and plan.
func Repeat(tx *commands.Tx, c AddDate) (created commands.Created, err error) {
	s := Tables.Shows.Get(tx, c.ID)
	if s.Status == album.Removed {
		return created, ErrCancelled
	}
	d := s.ShowCreated
	d.ShowRevision = s.Latest()
	if d.ShowDate, err = c.Times.checked(tx, c.VenueID, s.ShowDate); err != nil {
		return created, err
	}
	if d.ShowSale, err = c.SaleTimes.checked(Zone(tx, d.Venue), events.ShowSale{}, d.StartsAt); err != nil {
		return created, err
	}
	created.ID = tx.NewID()
	tx.Emit(created.ID, d)
	return created, nil
}

// Cancel calls a show off, which refunds everyone. Once it has happened, only an administrator may.
func Cancel(tx *commands.Tx, c One) (catalog.Outcome, error) {
	switch s := Tables.Shows.Get(tx, c.ID); {
	case s.CalledOff:
	case s.PublishedAt.IsZero():
		return catalog.Outcome{}, problem.ErrInvalid.Withf("That show was never published. Delete it instead.")
	case s.Happened && !tx.Actor.Is(access.Administrator):
		return catalog.Outcome{}, ErrOver
	case s.Status == album.Removed: // after it had happened
		tx.Emit(c.ID, events.ShowCancelled{Takedown: s.Reason})
	default:
		tx.Emit(c.ID, events.ShowCancelled{})
		reviewAgain(tx, c.ID)
	}
	return outcome(tx, c.ID)
}

// TakeDownShow cancels a show and hides it, for good.
type TakeDownShow struct {
	One
	Reason string `json:"reason" minLength:"1" maxLength:"500"`
}

// TakeDown decides TakeDownShow. It refunds nobody for a show that has happened.
func TakeDown(tx *commands.Tx, c TakeDownShow) (catalog.Outcome, error) {
	s, found := Tables.Shows.Find(tx, c.ID)
	if !found {
		return catalog.Outcome{}, show.ErrNoSuchShow
	} else if s.Status != album.Removed {
		tx.Emit(c.ID, events.ShowCancelled{Takedown: c.Reason, Quiet: s.Closed()})
		reviewAgain(tx, c.ID)
	}
	return outcome(tx, c.ID)
}

// StartNews begins to tell a show's buyers where it now stands, from the first, even if older news is on its way.
func StartNews(tx *commands.Tx, id string) {
	if Tables.Stock(tx, id).Begun() {
		tx.Emit(id, events.ShowNewsAdvanced{})
	}
}

// PlanNews has the news go on in the next commit.
func PlanNews(tx *commands.Tx, id string) error {
	if told.Has(tx, id) {
		News.Set(tx, id, tx.Now)
	}
	return nil
}

// Tell answers News.
func Tell(tx *commands.Tx, id string) error {
	s := Tables.Shows.Get(tx, id)
	ids := orders.ByThing.Range(tx, id, store.Range{After: told.Get(tx, id), Limit: notices.PerPage})
	page, buyers := events.ShowNewsAdvanced{Finished: len(ids) < notices.PerPage}, []string{}
	for _, page.After = range ids {
		o := orders.Orders.Get(tx, page.After)
		calledOff := o.Reason == CancelReason || slices.ContainsFunc(o.Refunds, func(r order.Refund) bool { return r.Reason == CancelReason })
		if (o.Open() || len(o.Kept()) > 0 || calledOff) && !slices.Contains(buyers, o.Buyer) {
			buyers = append(buyers, o.Buyer)
		}
	}
	if s.Off() {
		notices.SendAll(tx, buyers, notice.ShowCancelled, "/me/tickets", s.Title)
	} else {
		notices.SendAll(tx, buyers, notice.ShowMoved, "/me/tickets", s.Title, localTime(tx, &s, s.StartsAt))
	}
	tx.Emit(id, page)
	return nil
}

// localTime spells a time as the clocks at a show's venue have it.
func localTime(tx *commands.Tx, s *show.Show, t time.Time) string {
	return t.In(Zone(tx, s.Venue)).Format("2006-01-02 15:04 (UTC-07:00)")
}
