package history

import (
	"context"
	"time"

	"github.com/goccy/go-json"

	"storyhall/events"
	"storyhall/events/log"
	"storyhall/internal/store"
)

// periods is the set that holds the period of each chapter, in the log's order.
const periods = "periods"

// period is when the events of a chapter happened. A clock may have been set back, so two periods may overlap.
type period struct {
	After, Through   log.Checkpoint
	Earliest, Latest time.Time
}

func (p *period) include(t time.Time) {
	if p.Earliest.IsZero() || t.Before(p.Earliest) {
		p.Earliest = t
	}
	if t.After(p.Latest) {
		p.Latest = t
	}
}

// Around passes on, in order, the events from one time until another, or until the end if that is zero. With them come
// the others of their chapters, and all that is not indexed yet.
func (x *Index) Around(ctx context.Context, from, until time.Time, see func(*events.Event)) error {
	var at log.Checkpoint
	readThrough := func(end log.Checkpoint) error {
		return x.read(ctx, span{at, end}, Filter{}, func(_ uint64, line []byte) error {
			e, err := events.Decode(line)
			if err == nil {
				see(e)
			}
			return err
		})
	}
	part := store.Range{Limit: 512}
	for more := true; more; {
		members, err := x.Store.Members(ctx, space, periods, part)
		if err != nil {
			return err
		}
		for _, part.After = range members {
			var p period
			if err := json.Unmarshal([]byte(store.ID(part.After)), &p); err != nil {
				return err
			} else if p.Latest.Before(from) || !until.IsZero() && !p.Earliest.Before(until) {
				if err := readThrough(p.After); err != nil {
					return err
				}
				at = p.Through
			}
		}
		more = len(members) == part.Limit
	}
	end, err := x.Feed.Log.Last(ctx)
	if err != nil {
		return err
	}
	return readThrough(end)
}
