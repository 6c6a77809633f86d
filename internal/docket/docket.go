// Package docket is the reviews that are under way, as both the writer's state and the views keep them.
package docket

import (
	"slices"
	"time"

	"storyhall/events"
	"storyhall/internal/store"
)

// Why a case is left to the moderators.
const (
	Routine  = "routine"  // there is no provider
	Doubted  = "doubted"  // the provider asks for a person's look
	Unjudged = "unjudged" // the provider failed, or can't take the content
	Reported = "reported" // it is public, and a user objects
)

// Whole owns the queue of all cases, beside that of each album.
const Whole = "all"

// Case is one review of one item. It is gone once it has ended, so nothing can decide it twice.
type Case struct {
	events.ReviewOpened
	Item     string
	OpenedAt time.Time
	Task     events.ReviewTaskStarted `json:",omitzero"`
	Queued   events.ReviewQueued      `json:",omitzero"`
	// Place is its place in the queue: the position at which it joined, or 0 while the provider has it.
	Place uint64 `json:",omitempty"`
}

// Tables are the documents and sets that the state and the views both keep.
type Tables struct {
	Cases store.Docs[Case]
	// Queue holds the cases that wait for a moderator, by place, and Waiting how many: of the Whole and of each album.
	Queue   store.Sets
	Waiting store.Docs[int]
	// Albums holds, under Whole, the albums that have cases in the queue.
	Albums store.Sets

	open store.Docs[string] // the case of each item
}

// NewTables declares the tables in a schema.
func NewTables(s *store.Schema) Tables {
	return Tables{
		store.NewDocs[Case](s, "case"), store.NewSets(s, "review-queue"), store.NewDocs[int](s, "review-waiting"),
		store.NewSets(s, "review-albums"), store.NewDocs[string](s, "open-case"),
	}
}

// Of returns the id of an item's case, if it has one.
func (ts Tables) Of(r store.Reader, kind, item string) (id string, open bool) {
	return ts.open.Find(r, kind+"/"+item)
}

// Folder is the state or a view, while an event is applied to it.
type Folder interface {
	store.Reader
	store.Writer
}

// Fold applies an events.DocketChange.
func (ts Tables) Fold(w Folder, e *events.Event) {
	switch d := e.Data.(type) {
	case events.ReviewOpened:
		ts.Cases.Put(w, d.Case, Case{ReviewOpened: d, Item: e.Subject, OpenedAt: e.Time})
		ts.open.Put(w, d.Kind+"/"+e.Subject, d.Case)
	case events.ReviewTaskStarted:
		ts.Cases.Edit(w, e.Subject).Task = d
	case events.ReviewQueued:
		c := ts.Cases.Edit(w, e.Subject)
		c.Queued, c.Place = d, e.Position
		ts.list(w, *c, store.Sets.Add, 1)
	case events.ReviewWithdrawn:
		ts.end(w, d.Case)
	case events.ReviewPassed:
		ts.end(w, d.Case)
	case events.ReviewRejected:
		ts.end(w, d.Case)
	}
}

// DropAlbum takes the cases of an album that was deleted out of the queue.
func (ts Tables) DropAlbum(w Folder, album string) {
	for _, member := range slices.Collect(ts.Queue.All(w, album)) {
		ts.end(w, store.ID(member))
	}
}

func (ts Tables) end(w Folder, id string) {
	if id == "" {
		return // the verdict came at once
	}
	c := ts.Cases.Get(w, id)
	if c.Place > 0 {
		ts.list(w, c, store.Sets.Remove, -1)
	}
	ts.Cases.Delete(w, id)
	ts.open.Delete(w, c.Kind+"/"+c.Item)
}

func (ts Tables) list(w Folder, c Case, change func(s store.Sets, w store.Writer, owner, member string), by int) {
	for _, owner := range []string{Whole, c.Album} {
		if owner == "" {
			return
		}
		change(ts.Queue, w, owner, store.Rank(c.Place, c.Case))
		waiting := ts.Waiting.Edit(w, owner)
		if *waiting += by; *waiting == 0 {
			ts.Waiting.Delete(w, owner)
		}
		if owner != Whole && *waiting == max(by, 0) { // its first has come, or its last has gone
			change(ts.Albums, w, Whole, owner)
		}
	}
}
