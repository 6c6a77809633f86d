package events

import (
	"time"

	"storyhall/internal/vault"
)

// StockChange is any event that changes what is left of a show.
type StockChange interface{ stockChange() }

// Place is the room that one ticket takes.
type Place struct {
	Tier   int    `json:"tier"`             // its index in the show's
	Seat   int    `json:"seat"`             // its index in the plan, or -1 in a standing tier
	Holder string `json:"holder,omitempty"` // the id of a saved holder
}

// Party is some places at a show that are one user's.
type Party struct {
	Show   string  `json:"show"`
	User   string  `json:"user"`
	Places []Place `json:"places"`
}

// TicketsHeld keeps places for its subject, an order that waits for its money.
type TicketsHeld struct{ Party }

// TicketsReleased undoes TicketsHeld.
type TicketsReleased struct{ Party }

// TicketsIssued makes a ticket of each line of its subject, an order.
type TicketsIssued struct {
	Party
	Held bool `json:"held,omitempty"` // the places were held for it
}

// TicketsRevoked voids some of an order's tickets.
type TicketsRevoked struct {
	Party
	Spent bool `json:"spent,omitempty"` // the places don't go back on sale: they were used, or the show is off
}

// TicketAdmitted lets in the bearer of its subject, a ticket.
type TicketAdmitted struct {
	Show string `json:"show"`
	Tier int    `json:"tier"`
	Door string `json:"door,omitempty"` // the id of the link that scanned it
}

// SeatsBlocked keeps free seats of its subject, a show, from sale.
type SeatsBlocked struct {
	Category string `json:"category"`
	Seats    []int  `json:"seats"`
}

// SeatsUnblocked undoes SeatsBlocked.
type SeatsUnblocked SeatsBlocked

// WaitJoined puts a user on the waiting list of its subject, a show.
type WaitJoined struct {
	User     string `json:"user"`
	Tier     int    `json:"tier"`
	Quantity int    `json:"quantity"`
	Split    bool   `json:"split,omitempty"` // seats apart will do
}

// WaitOffered holds places for a user on the waiting list of its subject.
type WaitOffered struct {
	User   string    `json:"user"`
	Places []Place   `json:"places"`
	Until  time.Time `json:"until"`
}

// WaitEnded takes a user off the waiting list of its subject, and frees any places that were offered.
type WaitEnded struct {
	User   string  `json:"user"`
	Reason string  `json:"reason"` // ordered, left, expired, or lapsed if they can no longer buy
	Places []Place `json:"places,omitempty"`
}

// Identity is whose name is on a ticket.
type Identity struct {
	Name     string `json:"name"`
	IDKind   string `json:"id_kind"`
	IDNumber string `json:"id_number"`
}

// HolderSaved keeps an identity for its subject, a user, to put on tickets.
type HolderSaved struct {
	Holder   string                 `json:"holder"`
	Identity vault.Sealed[Identity] `json:"identity"`
}

// HolderRemoved takes a holder off its subject's list. Tickets keep the name.
type HolderRemoved struct {
	Holder string `json:"holder"`
}

func (TicketsHeld) stockChange()     {}
func (TicketsReleased) stockChange() {}
func (TicketsIssued) stockChange()   {}
func (TicketsRevoked) stockChange()  {}
func (TicketAdmitted) stockChange()  {}
func (SeatsBlocked) stockChange()    {}
func (SeatsUnblocked) stockChange()  {}
func (WaitJoined) stockChange()      {}
func (WaitOffered) stockChange()     {}
func (WaitEnded) stockChange()       {}

func (TicketsHeld) orderStep()     {}
func (TicketsReleased) orderStep() {}
func (TicketsIssued) orderStep()   {}
func (TicketsRevoked) orderStep()  {}

func (TicketsIssued) delivery() {}

func init() {
	define[TicketsHeld]("tickets.held")
	define[TicketsReleased]("tickets.released")
	define[TicketsIssued]("tickets.issued")
	define[TicketsRevoked]("tickets.revoked")
	define[TicketAdmitted]("ticket.admitted")
	define[SeatsBlocked]("seats.blocked")
	define[SeatsUnblocked]("seats.unblocked")
	define[WaitJoined]("wait.joined")
	define[WaitOffered]("wait.offered")
	define[WaitEnded]("wait.ended")
	define[HolderSaved]("holder.saved")
	define[HolderRemoved]("holder.removed")
}
