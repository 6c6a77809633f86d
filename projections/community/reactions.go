// Package community is the views of posts, follows, points and visits, and of comments, ratings, likes and favourites.
package community

import (
	"math"
	"slices"

	"storyhall/events"
	"storyhall/internal/post"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Projection keeps the views, and those of any area that follows tallies with OnTally.
var Projection = projections.New("community", 2)

// Tally counts what people have said of a target.
type Tally struct {
	Likes      int64    `json:"likes"`
	Favourites int64    `json:"favourites"`
	Comments   int64    `json:"comments" doc:"Replies too"`
	Stars      [5]int64 `json:"stars" doc:"How many gave one star, two, and so on"`
}

// Rating returns the mean of the stars, to one decimal, and how many gave any.
func (t Tally) Rating() (mean float64, count int64) {
	var sum int64
	for i, n := range t.Stars {
		sum, count = sum+int64(i+1)*n, count+n
	}
	return math.Round(10*float64(sum)/float64(max(count, 1))) / 10, count
}

// Reaction is what one person has made of one target.
type Reaction struct {
	Kind  string
	Marks map[events.Mark]uint64 `json:",omitempty"` // the position at which each was given
	Stars int                    `json:",omitempty"`
}

// The views.
var (
	// Tallies holds each target's tally, by its id.
	Tallies   = store.NewDocs[Tally](Projection.Schema, "tally")
	reactions = store.NewDocs[Reaction](Projection.Schema, "reaction") // by user/target
	// Reacted holds the targets that each user has ever rated or marked.
	Reacted = store.NewSets(Projection.Schema, "reacted")
	// Marked holds targets in the order in which they were marked, under MarkedBy.
	Marked = store.NewSets(Projection.Schema, "marked")
)

// ReactionOf returns what a user has made of a target.
func ReactionOf(r store.Reader, user, target string) Reaction {
	return reactions.Get(r, user+"/"+target)
}

// MarkedBy names the set in Marked of one user's targets of one kind.
func MarkedBy(user string, mark events.Mark, kind string) string {
	return user + "/" + string(mark) + "/" + kind
}

// LikersOf names the set in Marked of the users who like a post.
func LikersOf(id string) string { return "likers/" + id }

// Follower is told of a target's new tally.
type Follower func(v *projections.View, e *events.Event, id string, t Tally)

var followers = map[string][]Follower{}

// OnTally has f follow the tallies of one kind of target, in this projection.
func OnTally(kind string, f Follower) { followers[kind] = append(followers[kind], f) }

func count(v *projections.View, e *events.Event, target events.Target, change func(*Tally)) {
	t := Tallies.Edit(v, target.ID)
	change(t)
	for _, follow := range followers[target.Kind] {
		follow(v, e, target.ID, *t)
	}
}

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.TargetMarked) {
		react(v, e, d.Target, func(r *Reaction) { r.Marks[d.Mark] = e.Position })
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.TargetUnmarked) {
		react(v, e, d.Target, func(r *Reaction) { delete(r.Marks, d.Mark) })
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.TargetRated) {
		react(v, e, d.Target, func(r *Reaction) { r.Stars = d.Stars.Open(v) })
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.PersonErased) {
		for _, id := range slices.Collect(Reacted.All(v, e.Subject)) {
			react(v, e, events.Target{Kind: ReactionOf(v, e.Subject, id).Kind, ID: id}, func(r *Reaction) { *r = Reaction{} })
			reactions.Delete(v, e.Subject+"/"+id)
			Reacted.Remove(v, e.Subject, id)
		}
	})
}

// react changes the reaction of the event's subject to a target, and all that follows from it.
func react(v *projections.View, e *events.Event, target events.Target, change func(*Reaction)) {
	r := reactions.Edit(v, e.Subject+"/"+target.ID)
	if r.Kind = target.Kind; r.Marks == nil {
		r.Marks = map[events.Mark]uint64{}
	}
	Reacted.Add(v, e.Subject, target.ID)
	enter := func(t *Tally, n int64, list func(w store.Writer, owner, member string)) {
		for mark, position := range r.Marks {
			list(v, MarkedBy(e.Subject, mark, target.Kind), store.Rank(position, target.ID))
			if target.Kind == post.Kind {
				list(v, LikersOf(target.ID), store.Rank(position, e.Subject))
			}
			if mark == events.Like {
				t.Likes += n
			} else {
				t.Favourites += n
			}
		}
		if r.Stars > 0 {
			t.Stars[r.Stars-1] += n
		}
	}
	count(v, e, target, func(t *Tally) {
		enter(t, -1, Marked.Remove)
		change(r)
		enter(t, +1, Marked.Add)
	})
}
