package identity

import (
	"cmp"

	"storyhall/commands"
	"storyhall/internal/person"
)

// Contact is how to reach a person. It is in the clear, so it must not go into an event or an effect's payload:
// an effect asks for it when it runs, with commands.Ask, and so sends nothing to somebody who has been erased.
type Contact struct {
	Name     string // what the public calls them
	Email    string // verified, or empty
	Phone    string // verified and in E.164, or empty
	Language string // "en" or "zh"
}

// ContactOf returns how to reach a user.
func ContactOf(tx *commands.Tx, user string) Contact {
	p := Users.Get(tx, user)
	return Contact{p.Name(tx, user), p.Ways[person.Email].Open(tx).ID, p.Ways[person.Phone].Open(tx).ID, cmp.Or(p.Language, "en")}
}

// HasEmail reports whether a user has a verified e-mail address. Unlike ContactOf, it needs no key.
func HasEmail(tx *commands.Tx, user string) bool { return Users.Get(tx, user).Ways[person.Email] != "" }

// OpenID returns who a user is in one of our WeChat apps, or nothing. Any account gets one, without it becoming a way
// in, through the page /wechat/openid?next=PATH inside WeChat, or through POST /me/openid from a mini-program.
func OpenID(tx *commands.Tx, user, appID string) string { return Users.Get(tx, user).OpenID(tx, appID) }

// Named returns the user who logs in with a username, an e-mail address or a phone number, or nothing.
func Named(tx *commands.Tx, typed string) string { return tables.Named(tx, typed) }
