// Package waitroom is the queue before a show's sale.
//
// Each buyer has a rank, and the front of the queue moves on with the clock. So letting somebody in takes no event and
// no timer, and every node works out the same answer from two small documents.
package waitroom

import (
	"math"
	"net/http"
	"time"

	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/problem"
	"storyhall/internal/store"
)

// ErrWait refuses a buyer whose turn has not come.
var ErrWait = problem.New(http.StatusConflict, "waiting_room", "This show has a waiting room. Join it on the show's page, and buy when it is your turn.")

// The lines, in the order in which they are let in. The members' takes nobody once the sale is open to all.
const (
	members = iota
	everyone
)

// Room is one show's waiting room.
type Room struct {
	PerMinute int // none while it is off
	Seed      string
	Lines     [2]line
	Front     float64   // how many ranks had been let in
	At        time.Time // by this time
}

type line struct {
	Opens time.Time
	All   int
	Early int // the first so many came before it opened, and are shuffled
}

// Place is where somebody joined.
type Place struct{ Line, Nth int }

// Rooms holds the rooms by show and the places in them, in the state or in the views.
type Rooms struct {
	store.Docs[Room]
	places store.Docs[Place]
}

// NewRooms declares the tables.
func NewRooms(schema *store.Schema) Rooms {
	return Rooms{store.NewDocs[Room](schema, "waiting-room"), store.NewDocs[Place](schema, "waiting-place")}
}

// Apply folds in an events.WaitingRoomChange.
func (t Rooms) Apply(w album.Folder, e *events.Event) {
	switch d := e.Data.(type) {
	case events.WaitingRoomSet:
		t.Edit(w, e.Subject).Set(d, e.Time)
	case events.WaitingRoomEntered:
		t.places.Put(w, e.Subject+"/"+d.User, t.Edit(w, e.Subject).Enter(d.Member, e.Time))
	case events.ShowTermsChanged:
		if t.Has(w, e.Subject) {
			t.Edit(w, e.Subject).Reschedule(d.ShowSale, e.Time)
		}
	}
}

// Turn is how somebody stands in a waiting room.
type Turn struct {
	Status      string `json:"status" enum:"open,outside,early,waiting,admitted" doc:"open: there is no waiting room; early: the sale has not begun"`
	Ahead       int    `json:"ahead" doc:"How many people are before you, while you are waiting"`
	WaitSeconds int    `json:"wait_seconds" doc:"Until the sale begins or, once it has, until your turn"`
	Member      bool   `json:"member" doc:"Whether you are in line for the VIP members' earlier sale"`
}

// The statuses of a turn.
const (
	Open     = "open"
	Outside  = "outside"
	Early    = "early"
	Waiting  = "waiting"
	Admitted = "admitted"
)

// MayBuy reports whether the waiting room lets its person pass.
func (t Turn) MayBuy() bool { return t.Status == Open || t.Status == Admitted }

// Turn says how a user stands at a show.
func (t Rooms) Turn(r store.Reader, show, user string, now time.Time) Turn {
	room := t.Get(r, show)
	if room.PerMinute == 0 {
		return Turn{Status: Open}
	} else if place, joined := t.places.Find(r, show+"/"+user); joined {
		return room.Turn(place, now)
	}
	return Turn{Status: Outside}
}

// Set changes the rate from now on. Those who joined before a time in which the room was off need not wait again.
func (r *Room) Set(d events.WaitingRoomSet, now time.Time) {
	if r.Seed == "" {
		r.Seed = d.Seed
	}
	r.Reschedule(d.ShowSale, now)
	if r.PerMinute == 0 {
		r.Front = float64(r.Joined() + 1)
	}
	r.PerMinute = d.PerMinute
}

// Reschedule follows the times of sale. A line that has not opened can't open in the past, which would let a crowd in at once.
func (r *Room) Reschedule(sale events.ShowSale, now time.Time) {
	r.Front, r.At = r.front(now), now
	opens := [2]time.Time{sale.VIPSaleStartsAt, sale.SaleStartsAt}
	if opens[members].IsZero() || opens[members].After(opens[everyone]) {
		opens[members] = opens[everyone]
	}
	for i := range r.Lines {
		if l := &r.Lines[i]; opens[i].After(now) {
			l.Opens = opens[i]
		} else if l.Opens.After(now) {
			l.Opens = now
		}
	}
}

// HasMembersLine reports whether a VIP member who comes now joins the line for the earlier sale.
func (r *Room) HasMembersLine(now time.Time) bool {
	return now.Before(r.Lines[everyone].Opens) && r.Lines[members].Opens.Before(r.Lines[everyone].Opens)
}

// Enter adds somebody to a line.
func (r *Room) Enter(member bool, now time.Time) Place {
	place := Place{Line: everyone}
	if member {
		place.Line = members
	}
	l := &r.Lines[place.Line]
	place.Nth = l.All
	if l.All++; now.Before(l.Opens) {
		l.Early = l.All
	} else { // the time in which nobody waited lets in this one alone
		r.Front, r.At = min(r.front(now), float64(r.before(place.Line)+l.All)), now
	}
	return place
}

// Joined is how many have ever entered.
func (r *Room) Joined() int { return r.Lines[members].All + r.Lines[everyone].All }

// Waiting is how many of those have not been let in.
func (r *Room) Waiting(now time.Time) int {
	due := 0
	for _, l := range r.Lines {
		if !now.Before(l.Opens) {
			due += l.All
		}
	}
	return r.Joined() - min(due, int(r.front(now)))
}

// Turn says how a place stands.
func (r *Room) Turn(p Place, now time.Time) Turn {
	l, turn := r.Lines[p.Line], Turn{Status: Admitted, Member: p.Line == members}
	if now.Before(l.Opens) {
		turn.Status, turn.WaitSeconds = Early, int(math.Ceil(l.Opens.Sub(now).Seconds()))
		return turn
	}
	rank := p.Nth
	if rank < l.Early {
		rank = shuffle(r.Seed, rank, l.Early)
	}
	if short := float64(r.before(p.Line)+rank+1) - r.front(now); short > 0 {
		turn.Status, turn.Ahead, turn.WaitSeconds = Waiting, int(math.Ceil(short))-1, int(math.Ceil(short*60/float64(r.PerMinute)))
	}
	return turn
}

// before is how many ranks come before a line's first.
func (r *Room) before(line int) int {
	if line == everyone {
		return r.Lines[members].All
	}
	return 0
}

// front is how many ranks have been let in by now. As a line opens, the front is no further than its first.
func (r *Room) front(now time.Time) float64 {
	front, at := r.Front, r.At
	moveTo := func(t time.Time) { front, at = front+max(t.Sub(at).Minutes(), 0)*float64(r.PerMinute), t }
	for i, l := range r.Lines {
		if !l.Opens.Before(at) && !l.Opens.After(now) {
			moveTo(l.Opens)
			front = min(front, float64(r.before(i)+1))
		}
	}
	moveTo(now)
	return front
}
