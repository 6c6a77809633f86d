package events

// DoorChange is any event about its subject, a door.
type DoorChange interface{ doorChange() }

// DoorOpened makes its subject a link with which anyone can admit a show's tickets. The link's token is the subject
// with the site's signature, which the log never holds.
type DoorOpened struct {
	Show string `json:"show"`
	Name string `json:"name"`
}

// DoorClosed revokes its subject, a door's link.
type DoorClosed struct {
	Show string `json:"show"`
}

func (DoorOpened) doorChange() {}
func (DoorClosed) doorChange() {}

func init() {
	define[DoorOpened]("door.opened")
	define[DoorClosed]("door.closed")
}
