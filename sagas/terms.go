package sagas

import (
	"storyhall/commands/site"
	"storyhall/events"
)

// Terms: whichever way an account is made, it records the versions that were in force.
func init() { after[events.UserSignedUp](site.AcceptTerms) }
