package events

import "storyhall/internal/vault"

// CreatorApplied asks that its subject, a user, be made a creator.
type CreatorApplied struct {
	Pitch vault.Sealed[string] `json:"pitch"`
}

// CreatorApproved grants an application.
type CreatorApproved struct{}

// CreatorDeclined turns an application down.
type CreatorDeclined struct {
	Reason vault.Sealed[string] `json:"reason"`
}

func init() {
	define[CreatorApplied]("creator.applied")
	define[CreatorApproved]("creator.approved")
	define[CreatorDeclined]("creator.declined")
}
