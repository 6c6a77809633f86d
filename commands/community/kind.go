// Package community decides about posts, follows and points, and about what people say of things: comments, ratings,
// likes and favourites. Each area registers the kinds of thing that it has, and serves what it wants of these for each.
package community

import (
	"fmt"

	"storyhall/commands"
	"storyhall/events"
)

// Kind is a kind of target. Its routes are under its plural, as /albums/{id}/comments.
type Kind struct {
	Name string
	// Owner returns whose target it is, or the refusal if the actor may not see it.
	Owner func(tx *commands.Tx, id string) (string, error)
}

var kinds = map[string]Kind{}

// Register declares a kind of target.
func Register(k Kind) Kind {
	kinds[k.Name] = k
	return k
}

// One names the target of a command, or its comment, post or user.
type One struct {
	ID string `path:"id" json:"-"`
}

func (k Kind) target(id string) events.Target { return events.Target{Kind: k.Name, ID: id} }

func (k Kind) route(method, end string) string {
	return fmt.Sprintf("%s /%ss/{id}/%s", method, k.Name, end)
}

// ServeComments lets people comment on the kind.
func (k Kind) ServeComments(api *commands.API) {
	commands.Handle(api, k.route("POST", "comments"), "Comment on the "+k.Name, commands.Listener, k.Comment, commands.Creates)
}

// ServeRatings lets people rate the kind.
func (k Kind) ServeRatings(api *commands.API) {
	commands.Perform(api, k.route("PUT", "rating"), "Rate the "+k.Name, commands.Listener, k.Rate)
	commands.Perform(api, k.route("DELETE", "rating"), "Take back my rating of the "+k.Name, commands.Listener, k.Unrate)
}

// ServeMarks lets people mark the kind.
func (k Kind) ServeMarks(api *commands.API, marks ...events.Mark) {
	for _, mark := range marks {
		for method, verb := range map[string]string{"PUT": "Give", "DELETE": "Take back"} {
			summary := fmt.Sprintf("%s the %s's mark: %s", verb, k.Name, mark)
			commands.Perform(api, k.route(method, string(mark)), summary, commands.Listener, func(tx *commands.Tx, c One) error {
				return k.Mark(tx, c.ID, mark, method == "PUT")
			})
		}
	}
}
