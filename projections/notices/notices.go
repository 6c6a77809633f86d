// Package notices is the views of people's inboxes.
package notices

import (
	"time"

	"storyhall/events"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Projection keeps the views.
var Projection = projections.New("notices", 1)

// Notice is one notice, however many people it went to.
type Notice struct {
	Kind string
	Args []string `json:",omitempty"`
	Link string   `json:",omitempty"`
	Time time.Time
}

// Reader is how one user stands to their inbox.
type Reader struct {
	ReadAt time.Time
	NoNews bool `json:",omitempty"` // by e-mail
}

// The views.
var (
	Notices = store.NewDocs[Notice](Projection.Schema, "notice")
	Inboxes = store.NewSets(Projection.Schema, "inbox")
	Readers = store.NewDocs[Reader](Projection.Schema, "reader")
)

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.NoticeSent) {
		Notices.Put(v, e.Subject, Notice{d.Kind, d.Args, d.Link, e.Time})
		for _, user := range d.To {
			Inboxes.Add(v, user, e.Subject)
		}
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.InboxRead) {
		Readers.Edit(v, e.Subject).ReadAt = e.Time
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.MailChosen) {
		Readers.Edit(v, e.Subject).NoNews = !d.News
	})
}
