// Package follow is who follows whom, as both the writer's state and the views keep it.
package follow

import (
	"slices"

	"storyhall/events"
	"storyhall/internal/store"
)

// Most is how many people one may follow, which bounds the work of reading a feed. Followers have no limit.
const Most = 2000

// Counts say how many follow a user, and how many they follow.
type Counts struct {
	Followers int `json:"followers"`
	Following int `json:"following"`
}

// Tables are the documents and sets that the state and the views both keep.
type Tables struct {
	// Followers and Following hold users in the order in which the follows began.
	Followers, Following store.Sets
	Counts               store.Docs[Counts]

	since store.Docs[uint64] // the position of each follow, by follower/user
}

// NewTables declares the tables in a schema.
func NewTables(s *store.Schema) Tables {
	return Tables{
		store.NewSets(s, "followers"), store.NewSets(s, "following"),
		store.NewDocs[Counts](s, "follow-counts"), store.NewDocs[uint64](s, "follows"),
	}
}

// Follows reports whether somebody follows a user.
func (ts Tables) Follows(r store.Reader, follower, user string) bool {
	return ts.since.Has(r, follower+"/"+user)
}

// Folder is the state or a view, while an event is applied to it.
type Folder interface {
	store.Reader
	store.Writer
}

// Fold applies an events.FollowChange. An erased person's followers may be many, so they are dropped in pages.
func (ts Tables) Fold(w Folder, e *events.Event) {
	switch d := e.Data.(type) {
	case events.UserFollowed:
		ts.since.Put(w, e.Subject+"/"+d.User, e.Position)
		ts.list(w, e.Subject, d.User, store.Sets.Add, 1)
	case events.UserUnfollowed:
		ts.end(w, e.Subject, d.User)
	case events.FollowersDropped:
		for _, follower := range d.Followers {
			ts.end(w, follower, e.Subject)
		}
	case events.PersonErased:
		for _, member := range slices.Collect(ts.Following.All(w, e.Subject)) {
			ts.end(w, e.Subject, store.ID(member))
		}
	}
}

func (ts Tables) end(w Folder, follower, user string) {
	ts.list(w, follower, user, store.Sets.Remove, -1)
	ts.since.Delete(w, follower+"/"+user)
}

func (ts Tables) list(w Folder, follower, user string, change func(s store.Sets, w store.Writer, owner, member string), by int) {
	since := ts.since.Get(w, follower+"/"+user)
	change(ts.Following, w, follower, store.Rank(since, user))
	change(ts.Followers, w, user, store.Rank(since, follower))
	ts.Counts.Edit(w, follower).Following += by
	ts.Counts.Edit(w, user).Followers += by
}
