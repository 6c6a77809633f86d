package show

import (
	"strconv"
	"strings"
	"time"

	"storyhall/events"
	"storyhall/internal/ids"
	"storyhall/internal/order"
	"storyhall/internal/vault"
)

// Kind is the kind of an order for tickets. A ticket is one line of such an order, and is stored nowhere else.
const Kind = "tickets"

// NoSeat is the seat of a place in a standing tier, and of one that is yet to be picked.
const NoSeat = -1

// Choice is how a ticket comes by its seat.
type Choice string

// The choices.
const (
	Named    Choice = "n" // by the buyer
	Together Choice = "t" // the best available, beside the rest of its tier in the order
	Anywhere Choice = "a" // the same if that can be had, and otherwise apart
)

// Detail is what a line of an order says of its ticket. The line's item is the name of its tier.
type Detail struct {
	Choice Choice
	Seat   int
	Holder string
}

// String spells a detail as "t12" or, with a holder, "t12/06hd…".
func (d Detail) String() string {
	if d.Holder != "" {
		return string(d.Choice) + strconv.Itoa(d.Seat) + "/" + d.Holder
	}
	return string(d.Choice) + strconv.Itoa(d.Seat)
}

// DetailOf reads what String wrote in a line.
func DetailOf(line events.Line) Detail {
	number, holder, _ := strings.Cut(line.Detail[1:], "/")
	seat, _ := strconv.Atoi(number) // String wrote it
	return Detail{Choice(line.Detail[:1]), seat, holder}
}

// PlaceOf returns the place that a line of one of the show's orders takes.
func (s *Show) PlaceOf(line events.Line) events.Place {
	d := DetailOf(line)
	return events.Place{Tier: s.Tier(line.Item), Seat: d.Seat, Holder: d.Holder}
}

// TicketID returns the id of the ticket that a line, counted from 0, of an order is.
func TicketID(order string, line int) string { return order + "t" + strconv.Itoa(line) }

// ParseTicketID undoes TicketID. For anything else, the order is empty.
func ParseTicketID(id string) (order string, line int) {
	if len(id) > ids.Len+1 {
		if line, err := strconv.Atoi(id[ids.Len+1:]); err == nil && line >= 0 && TicketID(id[:ids.Len], line) == id {
			return id[:ids.Len], line
		}
	}
	return "", 0
}

// HasTicket reports whether a line of an order is, or was, a ticket.
func HasTicket(o order.Order, line int) bool {
	return o.Kind == Kind && o.Delivered && line < len(o.Lines)
}

const codePurpose = "ticket"

// Code returns what a ticket's QR code holds: its id, and 128 bits that only the site can make of that.
func Code(k vault.Keyring, ticket string) string {
	return ticket + "-" + k.Signer(codePurpose).Digest(ticket)
}

// TicketOf returns the ticket of a code, as it was scanned or typed, or nothing if the site did not make it.
func TicketOf(k vault.Keyring, code string) string {
	ticket, digest, _ := strings.Cut(strings.ToLower(strings.TrimSpace(code)), "-")
	if !k.Signer(codePurpose).Check(ticket, digest) {
		return ""
	}
	return ticket
}

// Admission is when and where a ticket was used.
type Admission struct {
	At   time.Time
	Door string `json:",omitempty"`
}
