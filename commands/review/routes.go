package review

import (
	"storyhall/commands"
	"storyhall/internal/person"
	"storyhall/internal/store"
)

type oneUser struct {
	ID string `path:"id" json:"-"`
}

// Routes serves the area's commands.
func Routes(api *commands.API, users store.Docs[person.Person]) {
	trust := func(trusted bool) func(*commands.Tx, oneUser) error {
		return func(tx *commands.Tx, c oneUser) error {
			if !users.Has(tx, c.ID) {
				return person.ErrNoSuchUser
			}
			Trust(tx, c.ID, trusted)
			return nil
		}
	}
	commands.Perform(api, "PUT /admin/word-list", "Replace the word list", commands.Administrator, ChangeWords,
		func(r *commands.Route) { r.MaxBodyBytes = 4 * maxWordListBytes })
	commands.Perform(api, "PUT /admin/trusted/{id}", "Let a user's content skip the moderators", commands.Moderator, trust(true))
	commands.Perform(api, "DELETE /admin/trusted/{id}", "Stop trusting a user", commands.Moderator, trust(false))
	commands.Handle(api, "POST /admin/reviews/verdicts", "Approve or reject cases in the queue", commands.Moderator, Decide)
	commands.Prepare(api, "POST /admin/reviews/albums/{id}/verdicts", "Approve or reject all of an album", commands.Moderator, decideAlbum)
}
