// Package person is an account and its sessions, as both the writer's state and the views keep them.
package person

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/problem"
	"storyhall/internal/vault"
)

// ErrNoSuchUser is also the answer about an erased person.
var ErrNoSuchUser = problem.New(http.StatusNotFound, "no_such_user", "There is no such user.")

// The ways in.
const (
	Password   = "password"
	Email      = "email"
	Phone      = "phone"
	WeChat     = "wechat"     // a page inside WeChat, through an official account
	WeChatWeb  = "wechat_web" // a QR code on a desktop
	WeChatMini = "wechat_mini"
	QQ         = "qq"
	Weibo      = "weibo"
	OIDC       = "oidc"
)

// Handles holds a handle for each way.
type Handles = map[string]vault.Sealed[events.Handle]

// Person is an account.
type Person struct {
	Username     vault.Sealed[string]   `json:",omitempty"`
	PasswordHash vault.Sealed[string]   `json:",omitempty"`
	Reset        events.ResetLinkIssued `json:",omitzero"`
	Ways         Handles                `json:",omitempty"`
	OpenIDs      Handles                `json:",omitempty"`
	Roles        []access.Role          `json:",omitempty"`
	Language     string                 `json:",omitempty"`
	Joined       time.Time

	Factor       vault.Sealed[events.SecondFactor] `json:",omitempty"`
	LastStep     int64                             `json:",omitempty"`
	UsedRecovery []int                             `json:",omitempty"`

	Locked     bool                 `json:",omitempty"`
	LockReason vault.Sealed[string] `json:",omitempty"`

	Profile   events.Profile                      `json:",omitzero"`
	Proposed  *events.Profile                     `json:",omitempty"` // while it is in review
	Rejection vault.Sealed[string]                `json:",omitempty"`
	Nicknamed bool                                `json:",omitempty"` // ever
	Details   vault.Sealed[events.PrivateDetails] `json:",omitempty"`
}

func (p *Person) apply(e *events.Event) {
	switch d := e.Data.(type) {
	case events.UserSignedUp:
		*p = Person{Username: d.Username, PasswordHash: d.PasswordHash, Language: d.Language, Joined: e.Time}
	case events.RolesAssigned:
		p.Roles = d.Roles
	case events.PasswordChanged:
		if p.PasswordHash, p.Reset = d.PasswordHash, (events.ResetLinkIssued{}); d.Username != "" {
			p.Username = d.Username
		}
	case events.ResetLinkIssued:
		p.Reset = d
	case events.WayLinked:
		p.Ways = with(p.Ways, d.Way, d.Handle)
	case events.WayUnlinked:
		delete(p.Ways, d.Way)
	case events.OpenIDNoted:
		p.OpenIDs = with(p.OpenIDs, d.Way, d.Handle)
	case events.TOTPEnabled:
		p.Factor, p.UsedRecovery = d.Factor, nil
	case events.TOTPDisabled:
		p.Factor, p.UsedRecovery, p.LastStep = "", nil, 0
	case events.TOTPUsed:
		p.LastStep = d.Step
	case events.RecoveryCodeUsed:
		p.UsedRecovery = append(p.UsedRecovery, d.Index)
	case events.UserLocked:
		p.Locked, p.LockReason = true, d.Reason
	case events.UserUnlocked:
		p.Locked, p.LockReason = false, ""
	case events.ProfileProposed:
		p.Proposed, p.Rejection, p.Nicknamed = &d.Profile, "", p.Nicknamed || d.Nicknamed
	case events.ProfilePublished:
		p.Profile, p.Proposed = p.Latest(), nil
	case events.ProfileRejected:
		p.Proposed, p.Rejection = nil, d.Reason
	case events.DetailsChanged:
		p.Details, p.Language = d.Details, d.Language
	}
}

func with(handles Handles, way string, handle vault.Sealed[events.Handle]) Handles {
	more := Handles{}
	maps.Copy(more, handles)
	more[way] = handle
	return more
}

// Latest returns the public profile as its owner last wrote it, reviewed or not.
func (p Person) Latest() events.Profile {
	if p.Proposed != nil {
		return *p.Proposed
	}
	return p.Profile
}

// Seven digits in a row, or apart as numbers are written, may be a phone number.
var likeAPhone = regexp.MustCompile(`(\p{N}[ ._+-]?){7}`)

// Name returns what the public may call the person whose id that is: their nickname or, if they never gave one, a
// username that is no e-mail address or phone number. Anyone else, an erased person too, goes by the end of their id.
func (p Person) Name(k vault.Holder, id string) string {
	name := p.Profile.Text.Open(k).Nickname
	if !p.Nicknamed {
		if username := p.Username.Open(k); !strings.Contains(username, "@") && !likeAPhone.MatchString(username) {
			name = username
		}
	}
	if name == "" && id != "" {
		return "user-" + id[max(0, len(id)-6):]
	}
	return name
}

// WaysIn returns the names of the person's ways in.
func (p Person) WaysIn() []string {
	ways := slices.AppendSeq([]string{}, maps.Keys(p.Ways))
	if slices.Sort(ways); p.PasswordHash != "" {
		ways = slices.Insert(ways, 0, Password)
	}
	return ways
}

// OpenID returns who the person is in one of our WeChat apps, or nothing.
func (p Person) OpenID(k vault.Holder, appID string) string {
	for _, handles := range []Handles{p.OpenIDs, p.Ways} {
		for _, way := range []string{WeChat, WeChatMini} {
			if handle := handles[way].Open(k); handle.Realm == appID {
				return handle.ID
			}
		}
	}
	return ""
}

// IsStaff reports whether the person moderates or administers.
func (p Person) IsStaff() bool { return access.Actor{Roles: p.Roles}.Is(access.Moderator) }
