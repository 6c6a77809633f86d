package events

// WaitingRoomChange is any event that may change the waiting room of its subject, a show.
type WaitingRoomChange interface{ waitingRoomChange() }

// WaitingRoomSet turns on the waiting room of its subject, a show, or changes its rate, or with none turns it off.
type WaitingRoomSet struct {
	PerMinute int    `json:"per_minute"`
	Seed      string `json:"seed"` // of the draw among those who come before the sale
	ShowSale
}

// WaitingRoomEntered puts a user at the end of a line in the waiting room of its subject.
type WaitingRoomEntered struct {
	User   string `json:"user"`
	Member bool   `json:"member,omitempty"` // the line for the VIP members' earlier sale
}

func (WaitingRoomSet) waitingRoomChange()     {}
func (WaitingRoomEntered) waitingRoomChange() {}
func (ShowTermsChanged) waitingRoomChange()   {}

func init() {
	define[WaitingRoomSet]("waiting_room.set")
	define[WaitingRoomEntered]("waiting_room.entered")
}
