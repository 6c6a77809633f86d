package events

import "storyhall/internal/vault"

// PublicText is what people say of themselves to everyone.
type PublicText struct {
	Nickname string `json:"nickname"`
	Intro    string `json:"intro"`
}

// PrivateDetails is what only the person sees of their profile.
type PrivateDetails struct {
	RealName string `json:"real_name"`
	City     string `json:"city"`
	Birthday string `json:"birthday"`
}

// Profile is the public part of a profile.
type Profile struct {
	Text   vault.Sealed[PublicText] `json:"text,omitempty"`
	Avatar string                   `json:"avatar,omitempty"` // a key in the media store
}

// ProfileProposed is a public profile that waits for its review.
type ProfileProposed struct {
	Profile
	Nicknamed bool `json:"nicknamed,omitempty"`
}

// ProfilePublished shows everyone the profile that was proposed last.
type ProfilePublished struct{}

// ProfileRejected drops the profile that was proposed last.
type ProfileRejected struct {
	Reason vault.Sealed[string] `json:"reason"`
}

// DetailsChanged replaces the private part of a profile.
type DetailsChanged struct {
	Details  vault.Sealed[PrivateDetails] `json:"details"`
	Language string                       `json:"language,omitempty"`
}

func (ProfileProposed) changesPerson()  {}
func (ProfilePublished) changesPerson() {}
func (ProfileRejected) changesPerson()  {}
func (DetailsChanged) changesPerson()   {}

func init() {
	define[ProfileProposed]("profile.proposed")
	define[ProfilePublished]("profile.published")
	define[ProfileRejected]("profile.rejected")
	define[DetailsChanged]("profile.details_changed")
}
