package sagas

import (
	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/commands/identity"
	"storyhall/events"
	"storyhall/internal/access"
)

// Catalogue: a new site gets its categories, a scheduled track comes out on time, an edit of many tracks is finished
// after a crash, an approved applicant gets the role, and an erased person's albums leave the shop.
func init() {
	after[events.SiteFounded](catalog.ShipCategories)
	onTimer(catalog.ReleaseTimer, catalog.ReleaseOnTime)
	onTimer(catalog.BulkTimer, catalog.ResumeBulkEdit)
	after[events.CreatorApproved](func(tx *commands.Tx, user string) error {
		roles := append([]access.Role{access.Creator}, identity.Users.Get(tx, user).Roles...)
		return identity.Assign(tx, identity.AssignRoles{ID: user, Roles: roles})
	})
	after[events.PersonErased](catalog.Retire)
	onTimer(catalog.RetireTimer, catalog.Retire)
}
