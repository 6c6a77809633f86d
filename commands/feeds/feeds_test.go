package feeds_test

import (
	"testing"

	"storyhall/commands/commandstest"
	"storyhall/commands/feeds"
	"storyhall/events"
	"storyhall/internal/tally"
)

func TestATotalThatComesAgainAddsOnlyWhatIsNew(t *testing.T) {
	tracks := func(count int) []events.Downloads { return []events.Downloads{{Album: "a", Track: "t", Count: count}} }
	total := func(id string, count int) []tally.Totals {
		return []tally.Totals{{Tally: id, Day: "2027-01-02", Tracks: tracks(count)}}
	}
	story := commandstest.Given(t, commandstest.On("first", events.DownloadsCounted{Day: "2027-01-02", Tracks: tracks(3)}))
	story.When(commandstest.Performing(feeds.Count, total("first", 3))).Then()
	story.When(commandstest.Performing(feeds.Count, total("first", 5))).Then(events.DownloadsCounted{Day: "2027-01-02", Tracks: tracks(2)})
	story.When(commandstest.Performing(feeds.Count, total("second", 1))).Then(events.DownloadsCounted{Day: "2027-01-02", Tracks: tracks(1)})
}
