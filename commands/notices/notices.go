// Package notices tells people things: in their inbox and, if they have a verified address, by e-mail.
package notices

import (
	"storyhall/commands"
	"storyhall/commands/identity"
	"storyhall/events"
	"storyhall/internal/notice"
	"storyhall/internal/store"
)

// PerPage is how many people to tell in one step of a saga.
const PerPage = 200

// SendMail is the e-mail of a notice to its subject, a user. The address is looked up when it runs.
const SendMail commands.Effect[events.NoticeSent] = "notice.mail"

var noNews = store.NewDocs[bool](commands.Schema, "no-news-by-mail")

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.MailChosen) { noNews.Put(s, e.Subject, !d.News) })
}

// Send tells a user something. link is a path on the site, and args are as for notice.Args.
func Send(tx *commands.Tx, user string, kind notice.Kind, link string, args ...any) {
	SendAll(tx, []string{user}, kind, link, args...)
}

// SendAll tells up to PerPage users the same thing.
func SendAll(tx *commands.Tx, users []string, kind notice.Kind, link string, args ...any) {
	if len(users) == 0 {
		return
	}
	tx.Emit(tx.NewID(), events.NoticeSent{To: users, Kind: string(kind), Args: notice.Args(args...), Link: link})
	for _, user := range users {
		Mail(tx, user, kind, link, args...)
	}
}

// Mail is Send for what the inbox shows in another way.
func Mail(tx *commands.Tx, user string, kind notice.Kind, link string, args ...any) {
	if identity.HasEmail(tx, user) && (!kind.IsNews() || !noNews.Get(tx, user)) {
		SendMail.Request(tx, user, events.NoticeSent{Kind: string(kind), Args: notice.Args(args...), Link: link})
	}
}

// MarkRead says that the actor has seen their inbox.
func MarkRead(tx *commands.Tx, _ struct{}) error {
	tx.Emit(tx.Actor.ID, events.InboxRead{})
	return nil
}

// Choose says whether the actor wants news by e-mail. Receipts, results and reminders come either way.
func Choose(tx *commands.Tx, c events.MailChosen) error {
	if noNews.Get(tx, tx.Actor.ID) == c.News {
		tx.Emit(tx.Actor.ID, c)
	}
	return nil
}

// Routes serves the area's commands.
func Routes(api *commands.API) {
	commands.Perform(api, "POST /me/notices/read", "Mark my inbox as read", commands.Listener, MarkRead)
	commands.Perform(api, "PUT /me/notices/mail", "Choose what I get by e-mail", commands.Listener, Choose)
}
