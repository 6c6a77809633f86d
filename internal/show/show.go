// Package show is a live show, its stock and its tickets as events leave them. The writer's state and the views both
// fold with it.
package show

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/problem"
)

// Refusals that commands and queries share.
var (
	ErrNoSuchShow   = problem.New(http.StatusNotFound, "no_such_show", "There is no such show.")
	ErrNoSuchTicket = problem.New(http.StatusNotFound, "no_such_ticket", "There is no such ticket.")
)

// Cancelled is the status of a show that was called off. Its others are an album's.
const Cancelled album.Status = "cancelled"

// The limits on tickets.
const (
	DefaultLimit = 6
	MostPerOrder = 50
)

// Categories are the kinds of show, as events.ShowTerms lists them.
var Categories = []string{"storytelling", "comedy", "concert", "theatre", "talk", "family", "other"}

// Show is one date of a tour. Its words are those that anyone sees, once it has been published.
type Show struct {
	events.ShowCreated
	Proposed *album.Proposal[events.ShowRevision] `json:",omitempty"`

	Status      album.Status
	Reason      string    `json:",omitempty"` // of a rejection or takedown
	Submitter   string    `json:",omitempty"` // who last asked for review
	PublishedAt time.Time `json:",omitzero"`  // for the first time
	MovedAt     time.Time `json:",omitzero"`  // in a way that opened refunds
	Moves       int       `json:",omitempty"`
	CalledOff   bool      `json:",omitempty"` // so its buyers are refunded
	Announced   bool      `json:",omitempty"` // it was listed when it was cancelled, so all of it has passed review
	Happened    bool      `json:",omitempty"`
}

// Apply folds in an events.ShowChange.
func (s *Show) Apply(e *events.Event) {
	switch d := e.Data.(type) {
	case events.ShowCreated:
		*s = Show{ShowCreated: d, Status: album.Draft}
	case events.ShowRevised:
		s.ShowRevision, s.Submitter = d.ShowRevision, e.Actor
	case events.ShowEditProposed:
		s.Proposed, s.Submitter = &album.Proposal[events.ShowRevision]{Edit: d.ShowRevision, Status: album.InReview}, e.Actor
	case events.ShowEditApproved:
		s.ShowRevision, s.Proposed = s.Proposed.Edit, nil
	case events.ShowEditRejected:
		s.Proposed = &album.Proposal[events.ShowRevision]{Edit: s.Proposed.Edit, Status: album.Rejected, Reason: d.Reason}
	case events.ShowEditDropped:
		s.Proposed = nil
	case events.ShowTermsChanged:
		s.ShowTerms, s.ShowSale = d.ShowTerms, d.ShowSale
	case events.ShowTiersChanged:
		s.Tiers = d.Tiers
	case events.ShowPlanChanged:
		s.Plan = d.Plan
	case events.ShowMoved:
		if s.ShowDate, s.Moves = d.ShowDate, s.Moves+1; d.Refundable {
			s.MovedAt = e.Time
		}
	case events.ShowSubmitted:
		s.Status, s.Reason, s.Submitter = album.InReview, "", e.Actor
	case events.ShowPublished:
		if s.Status = album.Published; s.PublishedAt.IsZero() {
			s.PublishedAt = e.Time
		}
	case events.ShowRejected:
		s.Status, s.Reason = album.Rejected, d.Reason
	case events.ShowUnpublished:
		s.Status = album.Unpublished
	case events.ShowCancelled:
		s.CalledOff, s.Announced = s.CalledOff || !d.Quiet, s.Listed()
		if s.Status, s.Reason, s.Proposed = Cancelled, d.Takedown, nil; d.Takedown != "" {
			s.Status = album.Removed
		}
	case events.ShowHappened:
		s.Happened = true
	}
}

// Latest returns the show's words as they will be if its proposed edit passes. That is for its owner alone.
func (s *Show) Latest() events.ShowRevision {
	if s.Proposed != nil {
		return s.Proposed.Edit
	}
	return s.ShowRevision
}

// Listed reports whether anyone may find the show.
func (s *Show) Listed() bool { return s.Status == album.Published }

// Offered reports whether the show is listed, or will be once it passes review.
func (s *Show) Offered() bool { return s.Listed() || s.Status == album.InReview }

// Public reports whether anyone may see the show's page.
func (s *Show) Public() bool { return s.Listed() || s.Status == Cancelled && s.Announced }

// Off reports whether the show was cancelled or taken down.
func (s *Show) Off() bool { return s.Status == Cancelled || s.Status == album.Removed }

// Closed reports whether the show is off or has happened, so that nothing about it changes any more.
func (s *Show) Closed() bool { return s.Off() || s.Happened }

// Selling reports whether the show's sale has not been stopped, nor ended with its start.
func (s *Show) Selling(now time.Time) bool { return s.Listed() && now.Before(s.StartsAt) }

// OpensAt returns when the sale starts, for VIP members or for everyone else. It is zero for a sale with no time.
func (s *Show) OpensAt(member bool) time.Time {
	if member && !s.VIPSaleStartsAt.IsZero() {
		return s.VIPSaleStartsAt
	}
	return s.SaleStartsAt
}

// Limits returns how many tickets one order may have, and one account.
func (s *Show) Limits() (perOrder, perAccount int) {
	perAccount = cmp.Or(s.LimitPerAccount, DefaultLimit)
	return min(cmp.Or(s.LimitPerOrder, MostPerOrder), perAccount), perAccount
}

// RefundableUntil returns until when a buyer may refund an order that was placed at a time. It is zero for never.
func (s *Show) RefundableUntil(placedAt time.Time) time.Time {
	switch {
	case !placedAt.After(s.MovedAt):
		return s.StartsAt
	case s.NoRefunds:
		return time.Time{}
	}
	return s.StartsAt.Add(-time.Duration(s.RefundHours) * time.Hour)
}

// Tier returns the index of the tier with a name, in any letter case, or -1.
func (s *Show) Tier(name string) int {
	return slices.IndexFunc(s.Tiers, func(t events.Tier) bool { return strings.EqualFold(t.Name, name) })
}

// PlanCategory returns the index of one of the plan's categories, or -1.
func (s *Show) PlanCategory(name string) int {
	return slices.IndexFunc(s.Plan.Categories, func(c events.PlanCategory) bool { return c.Name == name })
}

// TierOf returns the index of the tier that sells a category of the plan, given by its index, or -1.
func (s *Show) TierOf(category int) int {
	return slices.IndexFunc(s.Tiers, func(t events.Tier) bool { return t.Category == s.Plan.Categories[category].Name })
}

// Capacity returns how many places a tier has, blocked ones among them.
func (s *Show) Capacity(tier int) int {
	t := s.Tiers[tier]
	if t.Category == "" {
		return t.Capacity
	} else if i := s.PlanCategory(t.Category); i >= 0 {
		return s.Plan.Categories[i].Seats
	}
	return 0
}

// Path returns where a show's page is.
func Path(id string) string { return "/shows/" + id }
