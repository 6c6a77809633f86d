package discovery_test

import (
	"slices"
	"testing"
	"time"

	"storyhall/commands/commandstest"
	"storyhall/commands/discovery"
	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/problem"
	"storyhall/internal/searches"
)

var (
	now, tomorrow = commandstest.Start, commandstest.Start.Add(24 * time.Hour)
	booked        = events.PromotionBooked{Album: "tale", Category: "crime", Starts: now, Ends: tomorrow}
)

func shelved(t *testing.T) *commandstest.Story {
	return commandstest.Given(t,
		commandstest.On(events.Site, events.CategoriesSaved{Categories: []events.Category{{ID: "books"}, {ID: "crime", Parent: "books"}, {ID: "talk"}}}),
		commandstest.On("tale", events.AlbumCreated{Details: events.AlbumDetails{Title: "Tale", Category: "crime"}}))
}

func TestPromoting(t *testing.T) {
	promote := func(s *commandstest.Story, c discovery.NewPromotion) *commandstest.Story {
		return s.When(commandstest.Sending(discovery.Promote, c))
	}
	s := shelved(t)
	promote(s, discovery.NewPromotion{Album: "tale", Ends: tomorrow}).Then(booked)
	promote(s, discovery.NewPromotion{Album: "none", Ends: tomorrow}).Refused(album.ErrNoSuchAlbum)
	promote(s, discovery.NewPromotion{Album: "tale", Category: "talk", Ends: tomorrow}).Refused(discovery.ErrNotInCategory)
	promote(s, discovery.NewPromotion{Album: "tale", Starts: tomorrow, Ends: tomorrow}).Refused(problem.ErrInvalid)

	s.Given(slices.Repeat([]*events.Event{commandstest.On("p", booked)}, 49)...)
	promote(s, discovery.NewPromotion{Album: "tale", Ends: tomorrow}).Refused(discovery.ErrTooManyPromotions)
}

func TestCancelling(t *testing.T) {
	cancel := commandstest.Performing(discovery.Cancel, discovery.OnePromotion{ID: "p"})
	s := shelved(t).Given(commandstest.On("p", booked))
	s.When(cancel).Then(events.PromotionCancelled{Category: "crime"})
	s.When(cancel).Refused(discovery.ErrNoSuchPromotion)
}

func TestSearchesOfSomebodyWhoHasGoneAreNotLogged(t *testing.T) {
	signal := searches.Signal{User: "gone", Searches: []searches.Search{{Text: "tale", At: now}}}
	commandstest.Given(t).When(commandstest.Performing(discovery.Note, []searches.Signal{signal})).Then()
}
