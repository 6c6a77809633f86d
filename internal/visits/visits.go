// Package visits counts page views, and estimates unique visitors with HyperLogLog sketches that nodes can merge.
package visits

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/axiomhq/hyperloglog"

	"storyhall/events"
	"storyhall/internal/signals"
	"storyhall/internal/vault"
)

// sketchBytesPerSave keeps one save well within a commit. A sketch has at most about 64 KiB.
const sketchBytesPerSave = 128 << 10

// newSketch has 2^16 registers, for a standard error of 0.4%. Until it fills, it takes a few bytes for each visitor.
var newSketch = hyperloglog.New16

// Counter holds the visits that this node has seen and not yet saved.
type Counter struct {
	signer  *vault.Signer
	waiting *signals.Buffer[key, *tally]
}

// key changes with each period of signals.Every, so that a page which is never at rest is still saved once in each.
type key struct {
	of, day string
	period  int64
}

func period() int64 { return time.Now().UnixNano() / int64(signals.Every) }

type tally struct {
	sync.Mutex
	events.VisitTally
	sketch *hyperloglog.Sketch
}

// NewCounter returns a counter that hands its tallies to save, some of them more than once.
func NewCounter(signer *vault.Signer, save func(context.Context, events.VisitsCounted) error) *Counter {
	return &Counter{signer, signals.New[key](func(ctx context.Context, due []*tally) error {
		for len(due) > 0 {
			var some events.VisitsCounted
			for size := 0; len(due) > 0 && size < sketchBytesPerSave; due = due[1:] {
				t := due[0].snapshot()
				some.Tallies, size = append(some.Tallies, t), size+len(t.Sketch)
			}
			if err := save(ctx, some); err != nil {
				return err
			}
		}
		return nil
	})}
}

// Run saves what is due, and everything when ctx ends.
func (c *Counter) Run(ctx context.Context, logger *slog.Logger) error {
	return c.waiting.Run(ctx, logger)
}

// Count notes one page view, for each of what the page belongs to. visitor is whatever tells visitors apart. Only a
// part of its keyed digest is kept, and that differs from day to day.
func (c *Counter) Count(day, visitor string, of ...string) {
	digest, now := []byte(c.signer.Digest(day+visitor)), period()
	for _, id := range of {
		c.waiting.Update(key{id, day, now}, false, func(t *tally) *tally {
			if t == nil {
				t = &tally{VisitTally: events.VisitTally{Of: id, Day: day, Run: rand.Text()[:10]}, sketch: newSketch()}
			}
			t.Lock()
			defer t.Unlock()
			t.Views++
			t.sketch.Insert(digest)
			return t
		})
	}
}

// Waiting returns a day's tallies that are not saved yet. Read it before the views, as they are let go after those have them.
func (c *Counter) Waiting(of, day string) (tallies []events.VisitTally) {
	for now, ago := period(), int64(0); ago <= 2; ago++ {
		if t, found := c.waiting.Get(key{of, day, now - ago}); found {
			tallies = append(tallies, t.snapshot())
		}
	}
	return tallies
}

func (t *tally) snapshot() events.VisitTally {
	t.Lock()
	defer t.Unlock()
	snapshot := t.VisitTally
	t.sketch.Estimate()                           // which also packs it
	snapshot.Sketch, _ = t.sketch.MarshalBinary() // only a sketch with no precision fails
	return snapshot
}

// Figures are the visits of one day.
type Figures struct {
	Views    int64 `json:"views"`
	Visitors int64 `json:"visitors" doc:"An estimate"`
}

// Day is the tallies of one page and day, from all nodes.
type Day struct {
	Runs   map[string]int64 // the views of each
	Sketch []byte
}

// Merge takes a tally in, and returns the figures so far. A tally counts once, however often it is merged.
func (d *Day) Merge(t events.VisitTally) (f Figures, err error) {
	sketch, more := newSketch(), newSketch()
	if d.Runs == nil {
		d.Runs = map[string]int64{}
	} else {
		err = sketch.UnmarshalBinary(d.Sketch)
	}
	if err = errors.Join(err, more.UnmarshalBinary(t.Sketch), sketch.Merge(more)); err != nil {
		return f, err
	}
	d.Runs[t.Run] = max(d.Runs[t.Run], t.Views)
	for _, views := range d.Runs {
		f.Views += views
	}
	f.Visitors = min(int64(sketch.Estimate()), f.Views)
	d.Sketch, err = sketch.MarshalBinary()
	return f, err
}
