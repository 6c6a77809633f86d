package events

import (
	"time"

	"storyhall/internal/access"
	"storyhall/internal/vault"
)

// PersonChange is any event whose subject is a user, and which changes their account.
type PersonChange interface{ changesPerson() }

// UserSignedUp creates an account. One that began with another way in has no username and no password.
type UserSignedUp struct {
	Username     vault.Sealed[string] `json:"username,omitempty"`
	PasswordHash vault.Sealed[string] `json:"password_hash,omitempty"`
	Language     string               `json:"language,omitempty"`
}

// RolesAssigned replaces a user's roles. Every user is a listener besides.
type RolesAssigned struct {
	Roles []access.Role `json:"roles,omitempty"`
}

// PasswordChanged replaces a password or, with no hash, removes it. It names the account if that had no username.
type PasswordChanged struct {
	Username     vault.Sealed[string] `json:"username,omitempty"`
	PasswordHash vault.Sealed[string] `json:"password_hash,omitempty"`
}

// ResetLinkIssued lets whoever has a link set the password, once.
type ResetLinkIssued struct {
	TokenHash string    `json:"token_hash"`
	Expires   time.Time `json:"expires"`
}

// Handle is who somebody is elsewhere: a verified address or number, or an account with a provider.
type Handle struct {
	Realm string `json:"realm,omitempty"` // the app or the issuer within which ID means something
	ID    string `json:"id"`
	Union string `json:"union,omitempty"` // WeChat's id for one person across our apps
}

// WayLinked adds a way in, or replaces the one of its kind.
type WayLinked struct {
	Way    string               `json:"way"`
	Handle vault.Sealed[Handle] `json:"handle"`
}

// WayUnlinked removes a way in.
type WayUnlinked struct {
	Way string `json:"way"`
}

// OpenIDNoted keeps who a user is in one of our WeChat apps, for payments. It is no way in.
type OpenIDNoted struct {
	Way    string               `json:"way"`
	Handle vault.Sealed[Handle] `json:"handle"`
}

// SecondFactor is the secret of an authenticator app, and the codes that stand in for it.
type SecondFactor struct {
	Secret         string   `json:"secret"`
	RecoveryHashes []string `json:"recovery_hashes"`
}

// TOTPEnabled asks for a second factor at every login.
type TOTPEnabled struct {
	Factor vault.Sealed[SecondFactor] `json:"factor"`
}

// TOTPDisabled removes the second factor.
type TOTPDisabled struct{}

// TOTPUsed spends the authenticator's codes up to a time step.
type TOTPUsed struct {
	Step int64 `json:"step"`
}

// RecoveryCodeUsed spends one recovery code.
type RecoveryCodeUsed struct {
	Index int `json:"index"`
}

// UserLocked keeps a user out, and ends their sessions.
type UserLocked struct {
	Reason vault.Sealed[string] `json:"reason"`
}

// UserUnlocked lets a user in again.
type UserUnlocked struct{}

// PersonErased ends an account for good; its subject is the user. Every area drops what it has of theirs. The person's
// key goes soon after, so a fold or a projection can't count on opening anything of theirs, at this event or before it.
type PersonErased struct{}

// KeyDestroyed says that an erased person's key is gone.
type KeyDestroyed struct{}

// AccountPolicySet replaces what the operator asks of accounts.
type AccountPolicySet struct {
	StaffNeedTOTP     bool `json:"staff_need_totp" doc:"Moderators and administrators act as such only with a second factor"`
	PostingNeedsPhone bool `json:"posting_needs_phone" doc:"Only those with a verified phone number may publish, post or comment"`
}

func (UserSignedUp) changesPerson()     {}
func (RolesAssigned) changesPerson()    {}
func (PasswordChanged) changesPerson()  {}
func (ResetLinkIssued) changesPerson()  {}
func (WayLinked) changesPerson()        {}
func (WayUnlinked) changesPerson()      {}
func (OpenIDNoted) changesPerson()      {}
func (TOTPEnabled) changesPerson()      {}
func (TOTPDisabled) changesPerson()     {}
func (TOTPUsed) changesPerson()         {}
func (RecoveryCodeUsed) changesPerson() {}
func (UserLocked) changesPerson()       {}
func (UserUnlocked) changesPerson()     {}
func (PersonErased) changesPerson()     {}

func init() {
	define[UserSignedUp]("user.signed_up")
	define[RolesAssigned]("user.roles_assigned")
	define[PasswordChanged]("user.password_changed")
	define[ResetLinkIssued]("user.reset_link_issued")
	define[WayLinked]("user.way_linked")
	define[WayUnlinked]("user.way_unlinked")
	define[OpenIDNoted]("user.openid_noted")
	define[TOTPEnabled]("user.totp_enabled")
	define[TOTPDisabled]("user.totp_disabled")
	define[TOTPUsed]("user.totp_used")
	define[RecoveryCodeUsed]("user.recovery_code_used")
	define[UserLocked]("user.locked")
	define[UserUnlocked]("user.unlocked")
	define[PersonErased]("person.erased")
	define[KeyDestroyed]("person.key_destroyed")
	define[AccountPolicySet]("account_policy.set")
}
