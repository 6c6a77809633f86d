package show

import (
	"time"

	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/seating"
	"storyhall/internal/store"
)

// chunkSeats is how many seats share a document, so that a sale writes as little in a stadium as in a club.
const chunkSeats = 4096

// chunk says which of some seats can't be had, and which of those are blocked.
type chunk struct {
	Taken   seating.Bits
	Blocked seating.Bits `json:",omitempty"`
}

// Count is what has become of a tier's places.
type Count struct {
	Held     int `json:",omitempty"` // for unpaid orders, and for people on the waiting list
	Sold     int `json:",omitempty"`
	Spent    int `json:",omitempty"` // refunded, and not for sale again
	Admitted int `json:",omitempty"`
}

// Taken returns how many places can't be had.
func (c Count) Taken() int { return c.Held + c.Sold + c.Spent }

// Stock is what has become of a show's places.
type Stock struct {
	Counts  []Count        `json:",omitempty"` // by tier, as far as any has had an order or a wait
	Blocked map[string]int `json:",omitempty"` // by the plan's category
	Waiting int            `json:",omitempty"` // people on the waiting list with no offer
	Offers  int            `json:",omitempty"`

	// picker lives and dies with the writer's copy of this document, which every change to a seat also changes. So
	// an undo, a restart or a new writer drops it along with whatever it was built from.
	picker *seating.Index
}

// Begun reports whether anything names the show's tiers and seats, which must then stay.
func (s *Stock) Begun() bool { return len(s.Counts) > 0 }

// Of returns a tier's count.
func (s *Stock) Of(tier int) Count {
	if tier < len(s.Counts) {
		return s.Counts[tier]
	}
	return Count{}
}

// Remaining returns how many places of one of a show's tiers are free.
func (s *Stock) Remaining(of *Show, tier int) int {
	return of.Capacity(tier) - s.Of(tier).Taken() - s.Blocked[of.Tiers[tier].Category]
}

func (s *Stock) count(tier int) *Count {
	for len(s.Counts) <= tier {
		s.Counts = append(s.Counts, Count{})
	}
	return &s.Counts[tier]
}

// Wait is a user's entry on a show's waiting list.
type Wait struct {
	events.WaitJoined
	Position uint64         // of the event by which they joined
	Offered  []events.Place `json:",omitempty"`
	Until    time.Time      `json:",omitzero"`
}

// Stock returns a show's stock. Only folds change it.
func (ts Tables) Stock(r store.Reader, show string) *Stock {
	if s := ts.stocks.Get(r, show); s != nil {
		return s
	}
	return new(Stock)
}

// Seats returns which of a show's seats can't be had, and which of those are blocked. Seats of a category that no
// tier sells are not among them.
func (ts Tables) Seats(r store.Reader, show string, plan events.ShowPlan) (taken, blocked seating.Bits) {
	taken, blocked = seating.NewBits(plan.Seats), seating.NewBits(plan.Seats)
	for first := 0; first < plan.Seats; first += chunkSeats {
		c := ts.chunks.Get(r, numbered(show, first/chunkSeats))
		copy(taken[first/8:], c.Taken)
		copy(blocked[first/8:], c.Blocked)
	}
	return taken, blocked
}

// Picker returns the index of a show's free seats, for the writer alone. The show must have a plan.
func (ts Tables) Picker(r store.Reader, show string, plan events.ShowPlan) *seating.Index {
	s := ts.Stock(r, show)
	if s.picker == nil {
		taken, _ := ts.Seats(r, show, plan)
		s.picker = seating.NewIndex(ts.Hall(r, plan), taken)
	}
	return s.picker
}

// FoldStock applies an events.StockChange.
func (ts Tables) FoldStock(w album.Folder, e *events.Event) {
	switch d := e.Data.(type) {
	case events.TicketsHeld:
		ts.move(w, d.Show, d.Places, Count{Held: 1})
	case events.TicketsReleased:
		ts.move(w, d.Show, d.Places, Count{Held: -1})
	case events.TicketsIssued:
		if d.Held {
			ts.move(w, d.Show, d.Places, Count{Held: -1, Sold: 1})
		} else {
			ts.move(w, d.Show, d.Places, Count{Sold: 1})
		}
	case events.TicketsRevoked:
		if d.Spent {
			ts.move(w, d.Show, d.Places, Count{Sold: -1, Spent: 1})
		} else {
			ts.move(w, d.Show, d.Places, Count{Sold: -1})
		}
	case events.TicketAdmitted:
		ts.edit(w, d.Show).count(d.Tier).Admitted++
		ts.Admissions.Put(w, e.Subject, Admission{e.Time, d.Door})
	case events.SeatsBlocked:
		ts.block(w, e.Subject, d, 1)
	case events.SeatsUnblocked:
		ts.block(w, e.Subject, events.SeatsBlocked(d), -1)
	default:
		ts.foldWait(w, e)
	}
}

func (ts Tables) foldWait(w album.Folder, e *events.Event) {
	switch s := ts.edit(w, e.Subject); d := e.Data.(type) {
	case events.WaitJoined:
		s.count(d.Tier)
		s.Waiting++
		ts.Waits.Put(w, Key(e.Subject, d.User), Wait{WaitJoined: d, Position: e.Position})
	case events.WaitOffered:
		s.Waiting, s.Offers = s.Waiting-1, s.Offers+1
		wait := ts.Waits.Edit(w, Key(e.Subject, d.User))
		wait.Offered, wait.Until = d.Places, d.Until
		ts.move(w, e.Subject, d.Places, Count{Held: 1})
	case events.WaitEnded:
		if len(d.Places) == 0 {
			s.Waiting--
		} else {
			s.Offers--
			ts.move(w, e.Subject, d.Places, Count{Held: -1})
		}
		ts.Waits.Delete(w, Key(e.Subject, d.User))
	}
}

func (ts Tables) edit(w store.Writer, show string) *Stock { return *ts.stocks.Edit(w, show) }

// move adds a change to the count of each place's tier, and takes or frees its seat.
func (ts Tables) move(w store.Writer, show string, places []events.Place, change Count) {
	s, seats := ts.edit(w, show), make([]int, 0, DefaultLimit)
	for _, place := range places {
		c := s.count(place.Tier)
		c.Held, c.Sold, c.Spent = c.Held+change.Held, c.Sold+change.Sold, c.Spent+change.Spent
		if place.Seat != NoSeat {
			seats = append(seats, place.Seat)
		}
	}
	if change.Taken() != 0 {
		ts.mark(w, show, s, seats, change.Taken() > 0, false)
	}
}

func (ts Tables) block(w store.Writer, show string, d events.SeatsBlocked, sign int) {
	s := ts.edit(w, show)
	if s.Blocked == nil {
		s.Blocked = map[string]int{}
	}
	s.Blocked[d.Category] += sign * len(d.Seats)
	ts.mark(w, show, s, d.Seats, sign > 0, true)
}

func (ts Tables) mark(w store.Writer, show string, s *Stock, seats []int, taken, blocking bool) {
	var c *chunk
	for i, seat := range seats {
		if i == 0 || seat/chunkSeats != seats[i-1]/chunkSeats {
			c = ts.chunks.Edit(w, numbered(show, seat/chunkSeats))
		}
		if set(&c.Taken, seat%chunkSeats, taken); blocking {
			set(&c.Blocked, seat%chunkSeats, taken)
		}
	}
	switch {
	case s.picker == nil:
	case taken:
		s.picker.Take(seats...)
	default:
		s.picker.Free(seats...)
	}
}

func set(bits *seating.Bits, seat int, in bool) {
	if *bits == nil {
		*bits = seating.NewBits(chunkSeats)
	}
	bits.Set(seat, in)
}

func (ts Tables) dropChunks(w store.Writer, show string, seats int) {
	for first := 0; first < seats; first += chunkSeats {
		ts.chunks.Delete(w, numbered(show, first/chunkSeats))
	}
}
