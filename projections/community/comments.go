package community

import (
	"slices"

	"storyhall/events"
	"storyhall/internal/comment"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Comment is a comment with the size of the thread that it began.
type Comment struct {
	comment.Comment
	Replies int `json:",omitempty"` // that are published
}

// The views.
var (
	Comments = store.NewDocs[Comment](Projection.Schema, "comment")
	// Threads holds the public threads on each target, and the public replies in each thread.
	Threads = store.NewSets(Projection.Schema, "threads")
	// Withheld holds the comments that only their author sees, by user/target.
	Withheld = store.NewSets(Projection.Schema, "withheld")
	// Written holds each user's comments.
	Written = store.NewSets(Projection.Schema, "written")
)

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.CommentChange) {
		if _, isNew := d.(events.CommentWritten); isNew || Comments.Get(v, e.Subject).Status != comment.Deleted {
			changeComment(v, e, e.Subject, func(c *Comment) { c.Apply(e) })
		}
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.PersonErased) {
		for _, id := range slices.Collect(Written.All(v, e.Subject)) {
			changeComment(v, e, id, (*Comment).Delete)
		}
	})
}

// changeComment changes a comment, and all that follows from it.
func changeComment(v *projections.View, e *events.Event, id string, change func(*Comment)) {
	c := Comments.Edit(v, id)
	wasPublic := c.Status == comment.Published
	list(v, id, c, store.Sets.Remove)
	change(c)
	list(v, id, c, store.Sets.Add)
	if wasPublic == (c.Status == comment.Published) {
		return
	}
	n := 1
	if wasPublic {
		n = -1
	}
	count(v, e, c.Target, func(t *Tally) { t.Comments += int64(n) })
	if c.Thread != "" {
		changeComment(v, e, c.Thread, func(first *Comment) { first.Replies += n })
	}
}

// list puts a comment in the sets that it belongs in, or takes it out. A deleted one stays for as long as it has replies.
func list(v *projections.View, id string, c *Comment, change func(s store.Sets, w store.Writer, owner, member string)) {
	switch {
	case c.Status == comment.Published && c.Thread != "":
		change(Threads, v, c.Thread, id)
	case c.Status == comment.Published || c.Replies > 0:
		change(Threads, v, c.Target.ID, id)
	case c.Author != "":
		change(Withheld, v, c.Author+"/"+c.Target.ID, id)
	}
	if c.Author != "" {
		change(Written, v, c.Author, id)
	}
}
