package shows_test

import (
	"testing"
	"time"

	"storyhall/commands/commandstest"
	"storyhall/commands/orders"
	"storyhall/commands/shows"
	"storyhall/events"
	"storyhall/internal/show"
)

func TestOnlyTheFirstEntryToAWaitingRoomIsLogged(t *testing.T) {
	const id = "rush"
	date := events.ShowDate{StartsAt: commandstest.Start.Add(time.Hour)}
	enter := commandstest.Sending(shows.EnterRoom, shows.One{ID: id})
	story := commandstest.Given(t, commandstest.On(id, events.ShowCreated{ShowDate: date})).As("fan")
	story.When(enter).Refused(show.ErrNoSuchShow)
	story.Given(commandstest.On(id, events.ShowPublished{})).When(enter).Then()

	story.Given(commandstest.On(id, events.WaitingRoomSet{PerMinute: 1, Seed: "seed"}))
	story.When(commandstest.Performing(shows.SetRoom, shows.SetWaitingRoom{One: shows.One{ID: id}, PerMinute: 1})).Then()
	story.When(enter).Then(events.WaitingRoomEntered{User: "fan"})
	story.When(enter).Then()
	story.After(time.Hour).As("late").When(enter).Refused(orders.ErrNotForSale)
}
