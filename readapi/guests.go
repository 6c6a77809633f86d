package readapi

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"storyhall/internal/hanzi"
	"storyhall/internal/hot"
	"storyhall/internal/order"
	"storyhall/internal/seating"
	"storyhall/internal/show"
	"storyhall/projections/identity"
	"storyhall/projections/orders"
	"storyhall/projections/shows"
)

// Guest is a ticket as a door needs it: with no code, no price and no way to reach its holder.
type Guest struct {
	ID         string       `json:"id" doc:"The ticket's"`
	Name       string       `json:"name" doc:"The holder's or, with none, the buyer's public name. A refunded ticket has no holder"`
	IDKind     string       `json:"id_kind,omitempty"`
	IDNumber   string       `json:"id_number,omitempty" doc:"With most of it hidden"`
	Tier       string       `json:"tier"`
	Seat       seating.Seat `json:"seat,omitzero"`
	Status     string       `json:"status" enum:"valid,admitted,refunded"`
	AdmittedAt time.Time    `json:"admitted_at,omitzero"`
	AdmittedBy string       `json:"admitted_by,omitempty" doc:"The door's name"`
}

// namedGuest returns as much of a guest as says who they are.
func namedGuest(q *Query, o *order.Order, line int) Guest {
	g := Guest{ID: show.TicketID(o.ID, line)}
	if holder := shows.Tables.MaskedHolder(q, q, show.DetailOf(o.Lines[line]).Holder); holder != nil && o.Keeps(line) {
		g.Name, g.IDKind, g.IDNumber = holder.Name, holder.IDKind, holder.IDNumber
	} else {
		g.Name = identity.Users.Get(q, o.Buyer).Name(q, o.Buyer)
	}
	return g
}

func guestOf(q *Query, s Show, o *order.Order, line int) Guest {
	g := namedGuest(q, o, line)
	g.Tier, g.Status = o.Lines[line].Item, "valid"
	if seat, hall := show.DetailOf(o.Lines[line]).Seat, shows.Tables.Hall(q, s.Plan); seat != show.NoSeat && hall != nil {
		g.Seat = hall.Seat(seat)
	}
	if admission, used := shows.Tables.Admissions.Find(q, g.ID); used {
		g.Status, g.AdmittedAt, g.AdmittedBy = "admitted", admission.At, shows.Doors.Get(q, admission.Door).Name
	}
	if !o.Keeps(line) {
		g.Status = "refunded"
	}
	return g
}

// exportAttendees writes a row for each ticket that a show has issued. It has no codes, so a stray copy admits nobody.
func exportAttendees(w http.ResponseWriter, q *Query, in ByID) error {
	s, err := organisedShow(q, in.ID)
	if err != nil {
		return err
	}
	file, err := startSheet(w, q, InMonth{}, "attendees-"+in.ID,
		"name", "id_kind", "id_number", "tier", "zone", "row", "seat", "status", "admitted_at", "door", "paid", "currency", "bought_at", "order", "ticket")
	if err != nil {
		return err
	}
	zone := s.StartsAt.Location()
	for _, id := range shows.Orders(q, in.ID, 0) {
		o := orders.Orders.Get(q, id).Order
		for i, line := range o.Lines {
			g := guestOf(q, s, &o, i)
			file.Row(g.Name, g.IDKind, g.IDNumber, g.Tier, g.Seat.Zone, g.Seat.Row, g.Seat.Number, g.Status, g.AdmittedAt.In(zone), g.AdmittedBy,
				file.money(order.Cost(line)), file.currency, o.PlacedAt.In(zone), id, g.ID)
		}
	}
	return file.end(q.Err())
}

// guestLists finds tickets by name. Names are sealed, and an index of them would slow every sale and outlive an erasure.
// So a show's are opened when a door first searches, and kept in memory for a while.
type guestLists struct{ hot.Cache[string, *guestList] }

type guestList struct {
	sync.Mutex
	orders int // of the show's, how many it has read
	names  []guestName
}

type guestName struct{ ticket, folded string }

func newGuestLists() guestLists {
	return guestLists{hot.New[string, *guestList](hot.Bounds{Most: 100, Life: 30 * time.Minute})}
}

// nameWords returns the words of a name, without differences of case, accents, width or Chinese script.
func nameWords(name string) []string {
	return strings.FieldsFunc(hanzi.Fold(name), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) })
}

func foldName(name string) string { return strings.Join(nameWords(name), "") }

func hasWords(folded string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(folded, word) })
}

// find returns the tickets whose names had all of some words, those with just that name first.
func (lists guestLists) find(q *Query, id string, words []string) (tickets []string) {
	list := lists.SetIfAbsent(id, new(guestList))
	list.Lock()
	defer list.Unlock()
	for nth, orderID := range shows.Orders(q, id, list.orders) {
		o, names := orders.Orders.Get(q, orderID).Order, list.names
		for line := range o.Lines {
			g := namedGuest(q, &o, line)
			names = append(names, guestName{g.ID, foldName(g.Name)})
		}
		if q.Err() != nil || !o.Delivered { // the orders' views may be a commit behind the shows'
			break
		}
		list.orders, list.names = nth+1, names
	}
	var partly []string
	whole := strings.Join(words, "")
	for _, name := range list.names {
		if name.folded == whole {
			tickets = append(tickets, name.ticket)
		} else if hasWords(name.folded, words) {
			partly = append(partly, name.ticket)
		}
	}
	return append(tickets, partly...)
}
