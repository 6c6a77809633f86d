package shows

import (
	"cmp"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/goccy/go-json"

	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/commands/review"
	"storyhall/commands/venues"
	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/problem"
	"storyhall/internal/seating"
	"storyhall/internal/show"
)

// ErrHasOrders refuses a change that would break what buyers were promised.
var ErrHasOrders = problem.New(http.StatusConflict, "show_has_orders", "That can't change once a show has had an order.")

const mostPerformerLetters = 100

// SaleTimes is when a show's tickets go on sale.
type SaleTimes struct {
	SaleStartsAt    show.Moment `json:"sale_starts_at,omitempty" maxLength:"40" doc:"At once by default"`
	VIPSaleStartsAt show.Moment `json:"vip_sale_starts_at,omitempty" maxLength:"40" doc:"An earlier time, for VIP members"`
}

// Details is all of a show but its date, its tiers, its plan and its poster.
type Details struct {
	events.ShowWords
	events.ShowTerms
	SaleTimes
}

// CreateShow makes a draft.
type CreateShow struct {
	Details
	VenueID string `json:"venue_id" maxLength:"32"`
	Times
	Tiers       []events.Tier   `json:"tiers" minItems:"1" maxItems:"100"`
	SeatingPlan json.RawMessage `json:"seating_plan,omitempty" doc:"In the format of pretix"`
}

// prepareCreate stores the plan, once the rest of the show is known to be good.
func prepareCreate(r *commands.Request, c CreateShow) (commands.Decision[commands.Created], error) {
	var plan pagedPlan
	if len(c.SeatingPlan) > 0 && string(c.SeatingPlan) != "null" {
		if err := r.Read(func(*commands.Tx) error { return nil }); err != nil {
			return nil, err
		}
		parsed, err := seating.Parse(c.SeatingPlan)
		if err != nil {
			return nil, err
		}
		plan = paginate(parsed)
		if err := plan.store(r, func(tx *commands.Tx) error { _, err := c.checked(tx, plan.ShowPlan); return err }); err != nil {
			return nil, err
		}
	}
	return func(tx *commands.Tx) (commands.Created, error) { return Create(tx, c, plan.ShowPlan) }, nil
}

// Create decides CreateShow, with a plan that is stored or with none. The actor owns the show.
func Create(tx *commands.Tx, c CreateShow, plan events.ShowPlan) (commands.Created, error) {
	d, err := c.checked(tx, plan)
	if err != nil {
		return commands.Created{}, err
	}
	d.Tour = tx.NewID()
	tx.Emit(d.Tour, d)
	return commands.Created{ID: d.Tour}, nil
}

func (c CreateShow) checked(tx *commands.Tx, plan events.ShowPlan) (d events.ShowCreated, err error) {
	s := &show.Show{ShowCreated: events.ShowCreated{Owner: tx.Actor.ID, Plan: plan}}
	if s.ShowDate, err = c.Times.checked(tx, c.VenueID, events.ShowDate{}); err != nil {
		return d, err
	}
	if s.Tiers, err = checkedTiers(s, c.Tiers); err != nil {
		return d, err
	}
	err = c.Details.applyTo(tx, s)
	return s.ShowCreated, err
}

// applyTo checks the details against a show's date and what it had before, and gives them to it.
func (d Details) applyTo(tx *commands.Tx, s *show.Show) (err error) {
	if d.Title = strings.TrimSpace(d.Title); d.Title == "" {
		return problem.ErrInvalid.Withf("A show needs a title.")
	}
	var performers, albums []string
	for _, name := range d.Performers {
		if name = strings.TrimSpace(name); utf8.RuneCountInString(name) > mostPerformerLetters {
			return problem.ErrInvalid.Withf("A performer's name has at most %d characters.", mostPerformerLetters)
		} else if name != "" {
			performers = append(performers, name)
		}
	}
	for _, id := range d.Albums {
		if !slices.Contains(s.Albums, id) && !catalog.Albums.Get(tx, id).Listed() {
			return problem.ErrInvalid.Withf("No published album has the id “%.40s”.", id)
		} else if !slices.Contains(albums, id) {
			albums = append(albums, id)
		}
	}
	s.ShowWords, s.ShowTerms = d.ShowWords, d.ShowTerms
	s.Performers, s.Albums, s.Category = performers, albums, cmp.Or(d.Category, "other")
	s.ShowSale, err = d.SaleTimes.checked(Zone(tx, s.Venue), s.ShowSale, s.StartsAt)
	return err
}

// Zone returns a venue's time zone.
func Zone(tx *commands.Tx, venue string) *time.Location { return venues.Venues.Get(tx, venue).Zone() }

func (t SaleTimes) checked(zone *time.Location, saved events.ShowSale, start time.Time) (sale events.ShowSale, err error) {
	if sale.SaleStartsAt, err = t.SaleStartsAt.In(zone, saved.SaleStartsAt); err != nil {
		return sale, err
	}
	switch sale.VIPSaleStartsAt, err = t.VIPSaleStartsAt.In(zone, saved.VIPSaleStartsAt); {
	case err != nil:
	case !sale.SaleStartsAt.Before(start):
		err = problem.ErrInvalid.Withf("The sale must start before the show does.")
	case sale.VIPSaleStartsAt.After(sale.SaleStartsAt):
		err = problem.ErrInvalid.Withf("The sale to VIP members needs a later time for everyone else.")
	}
	return sale, err
}

// EditShow replaces a show's details.
type EditShow struct {
	One
	Details
}

// Edit decides EditShow. Once a show has been published, new words wait for review beside the old.
func Edit(tx *commands.Tx, c EditShow) (catalog.Outcome, error) {
	s, err := Open(tx, c.ID)
	if err != nil {
		return catalog.Outcome{}, err
	}
	wanted := *s
	if err := c.applyTo(tx, &wanted); err != nil {
		return catalog.Outcome{}, err
	}
	stricter := !s.NoRefunds && (wanted.NoRefunds || wanted.RefundHours > s.RefundHours)
	if Tables.Stock(tx, c.ID).Begun() && (stricter || wanted.RealNames != s.RealNames) {
		return catalog.Outcome{}, ErrHasOrders.Withf("Once a show has had an order, its refund policy can only loosen, and it keeps its rule on real names.")
	}
	if !reflect.DeepEqual(wanted.ShowTerms, s.ShowTerms) || wanted.ShowSale != s.ShowSale {
		tx.Emit(c.ID, events.ShowTermsChanged{ShowTerms: wanted.ShowTerms, ShowSale: wanted.ShowSale})
	}
	revise(tx, c.ID, s, events.ShowRevision{ShowWords: wanted.ShowWords, Poster: s.Latest().Poster})
	return outcome(tx, c.ID)
}

// SetPoster gives a show a poster that catalog.PosterRoute stored, or none.
func SetPoster(tx *commands.Tx, c One, key string) (catalog.Outcome, error) {
	s, err := Open(tx, c.ID)
	if err != nil {
		return catalog.Outcome{}, err
	}
	revise(tx, c.ID, s, events.ShowRevision{ShowWords: s.Latest().ShowWords, Poster: key})
	return outcome(tx, c.ID)
}

func revise(tx *commands.Tx, id string, s *show.Show, to events.ShowRevision) {
	switch {
	case reflect.DeepEqual(to, s.Latest()):
	case reflect.DeepEqual(to, s.ShowRevision):
		tx.Emit(id, events.ShowEditDropped{})
		reviewAgain(tx, id)
	case !s.PublishedAt.IsZero():
		tx.Emit(id, events.ShowEditProposed{ShowRevision: to})
		reviewAgain(tx, id)
	default:
		tx.Emit(id, events.ShowRevised{ShowRevision: to})
		reviewAgain(tx, id)
	}
}

// DropEdit forgets a show's edit that has not passed review.
func DropEdit(tx *commands.Tx, c One) error {
	if s := Tables.Shows.Get(tx, c.ID); s.Proposed != nil {
		revise(tx, c.ID, &s, s.ShowRevision)
	}
	return nil
}

// reviewAgain starts a show's review afresh if anything waits for a verdict, and otherwise ends it.
func reviewAgain(tx *commands.Tx, id string) {
	if s := Tables.Shows.Get(tx, id); s.Status == album.InReview || s.Proposed.Waits() {
		review.Request(tx, ReviewKind, id)
	} else {
		review.Withdraw(tx, ReviewKind, id)
	}
}

// Delete does away with a show that has never been published.
func Delete(tx *commands.Tx, c One) error {
	if !Tables.Shows.Get(tx, c.ID).PublishedAt.IsZero() {
		return catalog.ErrWasPublished.Withf("A show that has been published can only be unpublished or cancelled.")
	}
	tx.Emit(c.ID, events.ShowDeleted{})
	reviewAgain(tx, c.ID)
	return nil
}
