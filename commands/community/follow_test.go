package community_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/commands/commandstest"
	"storyhall/commands/community"
	"storyhall/events"
	"storyhall/internal/follow"
	"storyhall/sagas"
)

// among starts with users who have signed up.
func among(t *testing.T, users ...string) *commandstest.Story {
	s := commandstest.With(t, sagas.All)
	for _, user := range users {
		s.As(user).Given(commandstest.On(user, events.UserSignedUp{}))
	}
	return s
}

// often lets an event happen count times, a commit's worth at once.
func often(s *commandstest.Story, count int, event func(i int) *events.Event) {
	for i := 0; i < count; {
		var some []*events.Event
		for ; i < count && len(some) < 1000; i++ {
			some = append(some, event(i))
		}
		s.Given(some...)
	}
}

func gainFollowers(s *commandstest.Story, user string, count int) {
	often(s, count, func(i int) *events.Event {
		return commandstest.On(fmt.Sprint("fan", i), events.UserFollowed{User: user})
	})
}

func TestOneFollowsOnlySoMany(t *testing.T) {
	s, following := among(t, "bob", "ann"), commandstest.Performing(community.Follow, community.One{ID: "bob"})
	often(s, follow.Most, func(i int) *events.Event { return commandstest.On("ann", events.UserFollowed{User: fmt.Sprint(i)}) })
	s.When(following).Refused(community.ErrTooManyFollows)
	s.When(commandstest.Performing(community.Unfollow, community.One{ID: "7"})).Then("user.unfollowed")
	s.When(following).Then(events.UserFollowed{User: "bob"}).When(following).Then()
}

func TestAPostIsTheSameEventsWithManyFollowers(t *testing.T) {
	s := among(t, "ann")
	gainFollowers(s, "ann", 5000)
	s.When(commandstest.Sending(community.Write, community.WritePost{Text: "Hello"})).Then("post.written", "review.requested", "review.passed", "post.published")
}

func TestAnErasedPersonLosesTheirFollowersInPages(t *testing.T) {
	s, dropped := among(t, "ann"), []int{}
	gainFollowers(s, "ann", 450)
	s.Given(commandstest.On("ann", events.PersonErased{}))
	for range 4 {
		happened, _ := s.Outcome()
		for _, e := range happened {
			if d, is := e.Data.(events.FollowersDropped); is {
				dropped = append(dropped, len(d.Followers))
			}
		}
		s.After(time.Second)
	}
	require.Equal(t, []int{200, 200, 50}, dropped)
}
