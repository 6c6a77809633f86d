package venues

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"storyhall/internal/geo"
	"storyhall/projections"
	"storyhall/projections/search"
)

const nearbyPage = 1024

// Nearby keeps the card of every listed venue in memory, by place. It follows the views, and a query that finds it
// behind brings it up to date first.
type Nearby struct {
	views *projections.Views
	trail atomic.Pointer[projections.Trail] // of the read that found nothing more to add

	following              sync.Mutex
	changedUpTo, ratedUpTo string
	cards                  map[string]*Card

	mu     sync.RWMutex
	byKind map[string]*geo.Index[*Card] // under no kind, all of them
}

// NewNearby returns an index that loads when it is first run or asked.
func NewNearby(views *projections.Views) *Nearby {
	return &Nearby{views: views, cards: map[string]*Card{}, byKind: map[string]*geo.Index[*Card]{}}
}

// Run spares queries from bringing the index up to date, until ctx ends.
func (n *Nearby) Run(ctx context.Context) error {
	n.views.Watch(ctx, "nearby", func(r *projections.Reader) (more bool, err error) {
		err = n.catchUp(r)
		return !n.current(r), err
	}, nil)
	return nil
}

// Find returns the nearest venues of a kind, or of any. Their cards are shared.
func (n *Nearby) Find(r *projections.Reader, kind string, q geo.Query) ([]geo.Hit[*Card], error) {
	if !n.current(r) {
		if err := n.catchUp(r); err != nil {
			return nil, err
		}
	}
	n.mu.RLock()
	defer n.mu.RUnlock()
	if index := n.byKind[kind]; index != nil {
		return index.Nearest(q), nil
	}
	return nil, nil
}

// Among is Find for those venues alone that a search has found.
func (n *Nearby) Among(r *projections.Reader, found []search.Hit, q geo.Query) ([]geo.Hit[*Card], error) {
	if err := n.catchUp(r); err != nil {
		return nil, err
	}
	n.mu.RLock()
	defer n.mu.RUnlock()
	var index geo.Index[*Card]
	for _, hit := range found {
		if card := n.cards[hit.ID]; card != nil {
			index.Add(card.ID, card.Point, card)
		}
	}
	return index.Nearest(q), nil
}

func (n *Nearby) current(r *projections.Reader) bool {
	trail := n.trail.Load()
	return trail != nil && r.Current(trail)
}

func (n *Nearby) catchUp(r *projections.Reader) error {
	n.following.Lock()
	defer n.following.Unlock()
	for !n.current(r) {
		var changed, starred []string
		var changedUpTo, ratedUpTo string
		trail, err := r.Trace(func(r *projections.Reader) error {
			changed, changedUpTo = Changed.Since(r, n.changedUpTo, nearbyPage)
			starred, ratedUpTo = rated.Since(r, n.ratedUpTo, nearbyPage)
			return r.Context().Err()
		})
		if err == nil {
			err = n.reload(n.views.Reader(r.Context(), 0), slices.Concat(changed, starred))
		}
		if err != nil {
			return err
		}
		if n.changedUpTo, n.ratedUpTo = changedUpTo, ratedUpTo; len(changed) < nearbyPage && len(starred) < nearbyPage {
			n.trail.Store(trail)
			break
		}
	}
	return r.Err()
}

func (n *Nearby) reload(r *projections.Reader, ids []string) error {
	for _, id := range ids {
		card, listed := CardOf(r, id)
		if r.Err() != nil {
			return r.Err()
		}
		n.mu.Lock()
		if old := n.cards[id]; old != nil {
			delete(n.cards, id)
			for _, index := range n.indexes(old.Kind) {
				index.Remove(id, old.Point)
			}
		}
		if listed {
			n.cards[id] = &card
			for _, index := range n.indexes(card.Kind) {
				index.Add(id, card.Point, &card)
			}
		}
		n.mu.Unlock()
	}
	return nil
}

// indexes returns those that a venue of a kind is in.
func (n *Nearby) indexes(kind string) (all []*geo.Index[*Card]) {
	for _, kind := range slices.Compact([]string{"", kind}) {
		if n.byKind[kind] == nil {
			n.byKind[kind] = new(geo.Index[*Card])
		}
		all = append(all, n.byKind[kind])
	}
	return all
}
