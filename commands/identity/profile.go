package identity

import (
	"cmp"
	"strings"
	"time"
	"unicode"

	"storyhall/commands"
	"storyhall/commands/review"
	"storyhall/events"
	"storyhall/internal/problem"
	"storyhall/internal/vault"
)

// ProfileKind is what review calls a profile. Its id is the user's.
const ProfileKind = "profile"

// DiscardAvatars deletes pictures that no profile has any more.
const DiscardAvatars commands.Effect[[]string] = "discard avatars"

func init() {
	review.Register(review.Kind{
		Name: ProfileKind, Automatic: true,
		Content: func(tx *commands.Tx, user string) review.Content {
			p, found := Users.Find(tx, user)
			if !found {
				return review.Content{}
			}
			latest := p.Latest()
			text := latest.Text.Open(tx)
			content := review.Content{Author: user, Texts: []string{text.Nickname, text.Intro}}
			if latest.Avatar != "" {
				content.Images, content.Moderated = []string{latest.Avatar}, latest.Avatar != p.Profile.Avatar
			}
			return content
		},
		Pass: func(tx *commands.Tx, user string) error {
			if Users.Get(tx, user).Proposed != nil {
				changeProfile(tx, user, events.ProfilePublished{})
			}
			return nil
		},
		Reject: func(tx *commands.Tx, user, reason string) error {
			if p, found := Users.Find(tx, user); found {
				if p.Proposed == nil { // it is what everyone sees that was found wanting
					takeDown(tx, user)
				}
				changeProfile(tx, user, events.ProfileRejected{Reason: vault.Seal(tx, user, reason)})
			}
			return nil
		},
	})
}

// changeProfile emits a change, and has the avatars that it leaves unused deleted.
func changeProfile(tx *commands.Tx, user string, change events.PersonChange) {
	before := Users.Get(tx, user)
	tx.Emit(user, change)
	after := Users.Get(tx, user)
	var unused []string
	for _, key := range []string{before.Profile.Avatar, before.Latest().Avatar} {
		if key != "" && key != after.Profile.Avatar && key != after.Latest().Avatar {
			unused = append(unused, key)
		}
	}
	if unused != nil {
		DiscardAvatars.Request(tx, user, unused)
	}
}

// EditProfile changes the fields that it has. An empty one clears its field.
type EditProfile struct {
	Nickname *string `json:"nickname,omitempty" maxLength:"40" doc:"Public, once it has passed review"`
	Intro    *string `json:"intro,omitempty" maxLength:"500" doc:"Public, once it has passed review"`
	RealName *string `json:"real_name,omitempty" maxLength:"100"`
	City     *string `json:"city,omitempty" maxLength:"100"`
	Birthday *string `json:"birthday,omitempty" maxLength:"10" doc:"Such as 1990-01-31"`
	Language string  `json:"language,omitempty" enum:"en,zh" doc:"Of e-mail"`
}

// Edit decides EditProfile.
func Edit(tx *commands.Tx, c EditProfile) error {
	user := tx.Actor.ID
	p := Users.Get(tx, user)
	was := p.Details.Open(tx)
	details := events.PrivateDetails{RealName: line(c.RealName, was.RealName), City: line(c.City, was.City), Birthday: line(c.Birthday, was.Birthday)}
	if day, err := time.Parse(time.DateOnly, details.Birthday); details.Birthday != was.Birthday && details.Birthday != "" && (err != nil || day.After(tx.Now)) {
		return problem.ErrInvalid.Withf("A birthday is a day in the past, such as 1990-01-31.")
	}
	if language := cmp.Or(c.Language, p.Language); details != was || language != p.Language {
		tx.Emit(user, events.DetailsChanged{Details: vault.Seal(tx, user, details), Language: language})
	}

	profile := p.Latest()
	said := profile.Text.Open(tx)
	text := events.PublicText{Nickname: line(c.Nickname, said.Nickname), Intro: strings.TrimSpace(*cmp.Or(c.Intro, &said.Intro))}
	if text != said {
		profile.Text = vault.Seal(tx, user, text)
		propose(tx, events.ProfileProposed{Profile: profile, Nicknamed: text.Nickname != ""})
	}
	return nil
}

// line returns what was typed, as one line that can't turn the text around it, or else what there was.
func line(typed *string, was string) string {
	return strings.Join(strings.FieldsFunc(*cmp.Or(typed, &was), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " ")
}

// SetAvatar gives the actor a picture that is in the media store or, with no key, none.
func SetAvatar(tx *commands.Tx, key string) error {
	if profile := Users.Get(tx, tx.Actor.ID).Latest(); profile.Avatar != key {
		profile.Avatar = key
		propose(tx, events.ProfileProposed{Profile: profile})
	}
	return nil
}

func propose(tx *commands.Tx, proposal events.ProfileProposed) {
	changeProfile(tx, tx.Actor.ID, proposal)
	review.Request(tx, ProfileKind, tx.Actor.ID)
}

// ClearProfile takes a user's name, introduction and avatar out of public view.
func ClearProfile(tx *commands.Tx, c OneUser) error {
	_, err := moderated(tx, c.ID)
	if err == nil {
		review.Withdraw(tx, ProfileKind, c.ID)
		takeDown(tx, c.ID)
	}
	return err
}

func takeDown(tx *commands.Tx, user string) {
	changeProfile(tx, user, events.ProfileProposed{Nicknamed: true})
	changeProfile(tx, user, events.ProfilePublished{})
}
