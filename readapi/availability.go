package readapi

import (
	"sync"
	"sync/atomic"
	"time"

	"storyhall/internal/hot"
	"storyhall/internal/seating"
	"storyhall/internal/show"
	"storyhall/projections"
	"storyhall/projections/shows"
)

// availabilityTick is the least time between two encodings of one show's availability.
const availabilityTick = 100 * time.Millisecond

// Availability is what can be had of a show.
type Availability struct {
	PlanID    string       `json:"plan_id,omitempty"`
	Taken     seating.Bits `json:"taken" doc:"The seats that can't be had: the plan's seat i is bit i%8, from the lowest, of byte i/8"`
	Remaining []int        `json:"remaining" doc:"By tier"`
}

// Boards shares each show's availability among all who watch it. During a rush it changes with every commit, so
// watchers wait for the next tick and share one encoding. Each still sees all that happened before it asked.
type Boards struct {
	byShow hot.Cache[string, *board]
}

type board struct {
	latest atomic.Pointer[snapshot]
	making sync.Mutex
}

type snapshot struct {
	began  time.Time
	trail  *projections.Trail
	show   show.Show
	answer *Encoded[Availability]
}

// NewBoards returns boards that show nothing yet.
func NewBoards() Boards {
	return Boards{hot.New[string, *board](hot.Bounds{Most: 1000})}
}

// Availability returns what can be had of a show.
func (bs Boards) Availability(q *Query, in ByID) (*Encoded[Availability], error) {
	b, known := bs.byShow.GetIfPresent(in.ID)
	if !known || b.latest.Load() == nil {
		if _, err := VisibleShow(q, in.ID); err != nil {
			return nil, err
		}
		b = bs.byShow.SetIfAbsent(in.ID, new(board))
	}
	s := b.latest.Load()
	if s == nil || !q.Current(s.trail) { // either way, the views have by now reached what q must see
		var err error
		if s, err = b.after(q, in.ID, time.Now()); err != nil {
			return nil, err
		}
	}
	if !s.show.Public() && !q.oversees(&s.show) {
		return nil, show.ErrNoSuchShow
	}
	return s.answer, nil
}

// after returns a snapshot that was begun after a moment.
func (b *board) after(q *Query, id string, moment time.Time) (_ *snapshot, err error) {
	if s := b.latest.Load(); s != nil && !s.began.After(moment) {
		time.Sleep(time.Until(s.began.Add(availabilityTick)))
	}
	b.making.Lock()
	defer b.making.Unlock()
	if s := b.latest.Load(); s != nil && s.began.After(moment) {
		return s, nil
	}
	s := &snapshot{began: time.Now()}
	s.trail, err = q.Trace(func(r *projections.Reader) (err error) {
		s.show = shows.Tables.Shows.Get(r, id)
		s.answer, err = Encode(availabilityOf(r, id, &s.show), s.show.Public())
		return err
	})
	if err == nil {
		b.latest.Store(s)
	}
	return s, err
}

func availabilityOf(r *projections.Reader, id string, s *show.Show) Availability {
	a, stock := Availability{PlanID: s.Plan.ID, Remaining: make([]int, len(s.Tiers))}, shows.Tables.Stock(r, id)
	for tier := range s.Tiers {
		a.Remaining[tier] = stock.Remaining(s, tier)
	}
	a.Taken, _ = shows.Tables.Seats(r, id, s.Plan)
	if hall := shows.Tables.Hall(r, s.Plan); hall != nil {
		for category := range s.Plan.Categories {
			if s.TierOf(category) < 0 {
				hall.AddCategory(a.Taken, category)
			}
		}
	}
	return a
}
