package readapi

import (
	"cmp"
	"slices"

	"storyhall/events"
	"storyhall/internal/progress"
	"storyhall/internal/store"
	"storyhall/projections/listening"
)

// History lists the last track that the caller heard of each album, the latest first.
func (l Listening) History(q *Query, p Paging) (List[Playable], error) {
	return l.history(q, p, func(waiting progress.Signal, last events.Heard) (Playable, bool) {
		return playable(q, waiting, last.Track)
	}), nil
}

// Continue lists where the caller goes on in each album that has more for them.
func (l Listening) Continue(q *Query, p Paging) (List[Playable], error) {
	return l.history(q, p, func(waiting progress.Signal, last events.Heard) (Playable, bool) { return goOn(q, waiting, last) }), nil
}

func (l Listening) history(q *Query, p Paging, item func(progress.Signal, events.Heard) (Playable, bool)) List[Playable] {
	waiting, limit := l.waiting(q), cmp.Or(p.Limit, defaultLimit)
	fresh := freshVisits(q, waiting)
	members := listening.History.Range(q, q.Actor.ID, store.Range{After: p.Cursor, Descending: true, Limit: limit + 1 + len(fresh)})
	members = slices.DeleteFunc(members, func(member string) bool { return fresh[store.ID(member)].Track != "" })
	for album, h := range fresh {
		if member := store.RankTime(h.ListenedAt, album); p.Cursor == "" || member < p.Cursor {
			members = append(members, member)
		}
	}
	slices.SortFunc(members, func(a, b string) int { return cmp.Compare(b, a) })
	return pageOf(members, limit, func(album string) (Playable, bool) { return item(waiting, lastHeard(q, fresh, album)) })
}

// freshVisits returns, by album, the waiting reports that will be the last in the history.
func freshVisits(q *Query, waiting progress.Signal) map[string]events.Heard {
	fresh := map[string]events.Heard{}
	for _, h := range waiting.Heard {
		if !h.ListenedAt.Before(fresh[h.Album].ListenedAt) && listening.Supersedes(q, q.Actor.ID, h) {
			fresh[h.Album] = h
		}
	}
	return fresh
}

func lastHeard(q *Query, fresh map[string]events.Heard, album string) events.Heard {
	if h, found := fresh[album]; found {
		return h
	}
	return listening.Visits.Get(q, q.Actor.ID+"/"+album).Last
}

// goOn returns the track that was last heard or, if that was finished, the one after it.
func goOn(q *Query, waiting progress.Signal, last events.Heard) (Playable, bool) {
	t, found := playable(q, waiting, last.Track)
	if found && t.Progress.Finished {
		return playable(q, waiting, t.neighbour(q, t.Album.ID, Ascending))
	}
	return t, found
}
