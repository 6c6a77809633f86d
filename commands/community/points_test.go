package community_test

import (
	"testing"
	"time"

	"storyhall/commands/commandstest"
	"storyhall/commands/community"
	"storyhall/events"
)

var checkingIn = commandstest.Sending(community.CheckIn, struct{}{})

// The story starts at 16:00 on 31 January in Shanghai.
func TestAStreakRunsAcrossMonthsByTheSitesDays(t *testing.T) {
	s := commandstest.Given(t).As("ann").When(checkingIn).Then(events.CheckedIn{Day: "2027-01-31", Streak: 1, Points: 5})
	s.After(8*time.Hour - time.Second).When(checkingIn).Then()
	s.After(time.Second).When(checkingIn).Then(events.CheckedIn{Day: "2027-02-01", Streak: 2, Points: 5})
	for range 4 {
		s.After(24 * time.Hour).When(checkingIn).Then("user.checked_in")
	}
	s.After(24 * time.Hour).When(checkingIn).Then(events.CheckedIn{Day: "2027-02-06", Streak: 7, Points: 25})
	s.After(48 * time.Hour).When(checkingIn).Then(events.CheckedIn{Day: "2027-02-08", Streak: 1, Points: 5})
}

func TestAnEarlierTimeZoneGivesNoSecondCheckIn(t *testing.T) {
	s := commandstest.Given(t).As("ann").When(checkingIn).Then("user.checked_in")
	s.Given(commandstest.On(events.Site, events.SiteConfigured{TimeZone: "Pacific/Honolulu"})).When(checkingIn).Then()
}
