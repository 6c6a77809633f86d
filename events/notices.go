package events

// NoticeSent puts its subject, a notice, in the inboxes of some users.
type NoticeSent struct {
	To   []string `json:"to"`
	Kind string   `json:"kind"`
	Args []string `json:"args,omitempty"`
	Link string   `json:"link,omitempty"`
}

// InboxRead says that its subject, a user, has seen every notice so far.
type InboxRead struct{}

// MailChosen says whether its subject, a user, wants news by e-mail as well.
type MailChosen struct {
	News bool `json:"news"`
}

// AnnouncementAdvanced ends one page of telling subscribers about the new tracks of its subject, an album.
type AnnouncementAdvanced struct {
	Tracks int    `json:"tracks"`          // how many are being announced
	After  string `json:"after,omitempty"` // none once everybody is told
}

func init() {
	define[NoticeSent]("notice.sent")
	define[InboxRead]("inbox.read")
	define[MailChosen]("inbox.mail_chosen")
	define[AnnouncementAdvanced]("announcement.advanced")
}
