package identity_test

import (
	"testing"
	"time"

	"storyhall/commands"
	"storyhall/commands/commandstest"
	"storyhall/commands/identity"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/person"
)

var phone = identity.Proof{Way: person.Phone, Handle: events.Handle{ID: "+8613800138000"}}

func arrive(newID, session string) func(*commands.Tx) error {
	return commandstest.Sending(identity.Arrive, identity.Arrival{Proof: phone, NewID: newID, Caller: access.Caller{Session: session}})
}

func withAnn(t *testing.T) *commandstest.Story {
	return commandstest.Given(t).As("ann").When(arrive("ann", "first")).Then("user.signed_up", "user.way_linked", "session.started")
}

func TestOnlyTheFirstLoginMakesTheAccount(t *testing.T) {
	withAnn(t).As("rival").When(arrive("rival", "second")).Then("session.started")
}

func TestAWayInLeadsToOneAccountAndTheLastStays(t *testing.T) {
	s := withAnn(t).When(commandstest.Performing(identity.Unlink, person.Phone)).Refused(identity.ErrLastWay)
	s.When(commandstest.Performing(identity.Link, phone)).Then()
	s.Given(commandstest.On("bo", events.UserSignedUp{})).As("bo").When(commandstest.Performing(identity.Link, phone)).Refused(identity.ErrWayTaken)
	s.When(commandstest.Performing(identity.Erase, "ann")).Then("person.erased")
	s.When(commandstest.Performing(identity.Link, phone)).Then("user.way_linked")
}

func TestASessionRenewsAtMostOnceADayAndNeverFromTheDead(t *testing.T) {
	renew := commandstest.Performing(identity.Renew, []string{"first", "first", "unknown"})
	s := withAnn(t).After(23 * time.Hour).When(renew).Then()
	s.After(time.Hour).When(renew).Then("session.renewed")
	s.After(access.SessionLife).When(renew).Then()
}
