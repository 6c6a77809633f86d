package projections

import (
	"slices"
	"sync/atomic"

	"storyhall/internal/store"
)

// stamps count the changes to each document and set. Keys share stamps, which costs a needless refill at worst.
type stamps struct{ counts *[stampCount]atomic.Uint32 }

const stampCount = 1 << 20

func newStamps() stamps { return stamps{new([stampCount]atomic.Uint32)} }

func (s stamps) of(k *keeper, key string) *atomic.Uint32 { return s.at(k, store.Print(key)) }

func (s stamps) at(k *keeper, keyPrint uint32) *atomic.Uint32 {
	return &s.counts[(keyPrint^k.salt)%stampCount]
}

func (s stamps) renew(k *keeper, changes []store.Change) {
	for _, c := range changes {
		s.of(k, c.Key).Add(1)
	}
}

// Trail is what a piece of work read from the views, each as it was stamped just before. So nothing that is
// built from views needs to be told when it is out of date.
type Trail struct {
	keepers []*keeper
	steps   []step
}

type step struct {
	stamp *atomic.Uint32
	was   uint32
}

func (t *Trail) note(k *keeper, stamp *atomic.Uint32) {
	if t == nil {
		return
	}
	if !slices.Contains(t.keepers, k) {
		t.keepers, t.steps = append(t.keepers, k), append(t.steps, step{&k.epoch, k.epoch.Load()})
	}
	t.steps = append(t.steps, step{stamp, stamp.Load()})
}

// Trace runs read with a reader of its own, and returns what that read.
func (r *Reader) Trace(read func(*Reader) error) (*Trail, error) {
	inner := r.views.Reader(r.ctx, 0)
	inner.want, inner.trail = r.want, new(Trail)
	err := read(inner)
	if inner.err != nil {
		err = inner.err
	}
	return inner.trail, err
}

// Current reports whether reading the trail again would give the same. If so, it counts as read by r.
func (r *Reader) Current(t *Trail) bool {
	for _, k := range t.keepers {
		if !r.await(k) {
			return false
		}
	}
	for _, s := range t.steps {
		if s.stamp.Load() != s.was {
			return false
		}
	}
	if r.trail != nil {
		r.trail.steps = append(r.trail.steps, t.steps...)
		for _, k := range t.keepers {
			r.trail.note(k, &k.epoch)
		}
	}
	return true
}
