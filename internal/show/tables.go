package show

import (
	"errors"
	"slices"
	"strconv"

	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/hot"
	"storyhall/internal/seating"
	"storyhall/internal/store"
)

// Tables are the documents that the state and the views both keep.
type Tables struct {
	Shows store.Docs[Show]
	// Admissions holds the tickets that have been used.
	Admissions store.Docs[Admission]
	// Waits holds the entries of waiting lists, by Key.
	Waits   store.Docs[Wait]
	Holders store.Docs[Holder]
	// Saved holds the ids of the holders on each user's list.
	Saved store.Docs[[]string]

	schema *store.Schema
	stocks store.Docs[*Stock]
	chunks store.Docs[chunk]        // by show/number
	pages  store.Docs[seating.Plan] // by plan/number
}

// NewTables declares the tables in a schema.
func NewTables(s *store.Schema) Tables {
	return Tables{
		store.NewDocs[Show](s, "show"), store.NewDocs[Admission](s, "admission"), store.NewDocs[Wait](s, "wait"),
		store.NewDocs[Holder](s, "holder"), store.NewDocs[[]string](s, "saved-holders"),
		s, store.NewDocs[*Stock](s, "show-stock"), store.NewDocs[chunk](s, "seats"), store.NewDocs[seating.Plan](s, "plan-page"),
	}
}

// Key names what is one user's at one show.
func Key(show, user string) string { return show + "/" + user }

func numbered(id string, n int) string { return id + "/" + strconv.Itoa(n) }

// FoldShow applies an events.ShowChange.
func (ts Tables) FoldShow(w album.Folder, e *events.Event) {
	s := ts.Shows.Edit(w, e.Subject)
	switch e.Data.(type) {
	case events.ShowCreated:
		ts.stocks.Put(w, e.Subject, new(Stock))
	case events.ShowPlanChanged:
		ts.dropChunks(w, e.Subject, s.Plan.Seats)
		ts.stocks.Put(w, e.Subject, new(Stock))
	case events.ShowDeleted:
		ts.dropChunks(w, e.Subject, s.Plan.Seats)
		ts.stocks.Delete(w, e.Subject)
		ts.Shows.Delete(w, e.Subject)
		return
	}
	s.Apply(e)
}

// FoldPage applies an events.PlanPageStored.
func (ts Tables) FoldPage(w store.Writer, e *events.Event, d events.PlanPageStored) {
	ts.pages.Put(w, numbered(e.Subject, d.Page), d.Part)
}

// HasPage reports whether a page of a plan is stored.
func (ts Tables) HasPage(r store.Reader, plan string, page int) bool {
	return ts.pages.Has(r, numbered(plan, page))
}

// FoldHolder applies an events.HolderSaved or HolderRemoved.
func (ts Tables) FoldHolder(w store.Writer, e *events.Event) {
	switch saved := ts.Saved.Edit(w, e.Subject); d := e.Data.(type) {
	case events.HolderSaved:
		ts.Holders.Put(w, d.Holder, Holder{e.Subject, d.Identity})
		*saved = append(*saved, d.Holder)
	case events.HolderRemoved:
		*saved = slices.DeleteFunc(*saved, func(id string) bool { return id == d.Holder })
	}
}

// seatsInMemory bounds the halls that are kept laid out, at about 150 bytes a seat.
const seatsInMemory = 10 * seating.MaxSeats

// A plan's id is its digest, so a hall is good for ever, and for the state and the views alike.
var (
	halls = hot.New[string, *seating.Hall](hot.Bounds{Most: seatsInMemory, Weigh: func(hall any) int { return hall.(*seating.Hall).Len() }})

	errPlanLost = errors.New("a page of a seating plan is missing")
)

// Hall returns a plan laid out. It is nil for a show with no plan, and after the reader has failed.
func (ts Tables) Hall(r store.Reader, plan events.ShowPlan) *seating.Hall {
	if plan.ID == "" {
		return nil
	} else if hall, kept := halls.GetIfPresent(plan.ID); kept {
		return hall
	}
	// The writer must never wait for a view's read, so each reads the pages for itself.
	pages := make([]seating.Plan, plan.Pages)
	for i := range pages {
		var found bool
		if pages[i], found = ts.pages.Find(r, numbered(plan.ID, i)); !found {
			r.Source(ts.schema).Fail(errPlanLost)
			return nil
		}
	}
	hall, _ := halls.Get(plan.ID, func() (*seating.Hall, error) { return seating.NewHall(seating.Join(pages)), nil }) // it can't fail
	return hall
}
