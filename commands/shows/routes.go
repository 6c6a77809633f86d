package shows

import (
	"github.com/danielgtaylor/huma/v2"

	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/commands/orders"
	"storyhall/commands/pictures"
	"storyhall/events"
	"storyhall/internal/media"
)

// mostCreateBytes has room for a plan of about 100,000 seats, if it is not indented.
const mostCreateBytes = 20 << 20

// Routes serves the area's commands.
func Routes(api *commands.API, shop orders.Shop, library *media.Library) {
	commands.Prepare(api, "POST /shows", "Create a show", commands.Creator, prepareCreate, commands.Creates,
		func(r *commands.Route) { r.MaxBodyBytes = mostCreateBytes })
	commands.Handle(api, "PUT /shows/{id}", "Replace a show's details", Owner, Edit)
	commands.Perform(api, "DELETE /shows/{id}", "Delete a show that was never published", Owner, Delete)
	commands.Perform(api, "DELETE /shows/{id}/edit", "Drop a show's edit that has not passed review", Owner, DropEdit)
	commands.Prepare(api, "PUT /shows/{id}/cover", "Set a show's poster", Owner, catalog.PosterRoute(library, SetPoster), pictures.Body)
	commands.Handle(api, "DELETE /shows/{id}/cover", "Remove a show's poster", Owner,
		func(tx *commands.Tx, c One) (catalog.Outcome, error) { return SetPoster(tx, c, "") })
	commands.Perform(api, "PUT /shows/{id}/tiers", "Replace a show's tiers", Owner, Price)
	commands.Handle(api, "POST /shows/{id}/dates", "Add a date to a show's tour", Owner, Repeat, commands.Creates)
	commands.Handle(api, "POST /shows/{id}/publish", "Publish a show", Owner, Publish)
	commands.Handle(api, "POST /shows/{id}/unpublish", "Hide a show and stop its sale", Owner, Unpublish)
	commands.Perform(api, "POST /shows/{id}/move", "Move a show to another time or venue", Owner, Move)
	commands.Handle(api, "POST /shows/{id}/cancel", "Cancel a show, and refund everyone", Owner, Cancel)
	commands.Handle(api, "POST /shows/{id}/takedown", "Take a show down", commands.Moderator, TakeDown)

	commands.Prepare(api, "PUT /shows/{id}/plan", "Give a show a seating plan in the format of pretix", Owner, preparePlanFile,
		commands.Takes("application/json", &huma.Schema{Type: huma.TypeObject}))
	commands.Prepare(api, "PUT /shows/{id}/layout", "Make a show's seating plan from sections, rows and aisles", Owner, prepareLayout)
	commands.Perform(api, "DELETE /shows/{id}/plan", "Remove a show's seating plan", Owner,
		func(tx *commands.Tx, c One) error { return SetPlan(tx, c.ID, events.ShowPlan{}) })
	commands.Perform(api, "POST /shows/{id}/block", "Keep seats from sale", Owner, Block)
	commands.Perform(api, "POST /shows/{id}/unblock", "Put blocked seats on sale", Owner, Unblock)

	commands.Prepare(api, "POST /shows/{id}/orders", "Order tickets in one step, with no quote", commands.Listener, prepareOrder(shop), commands.Creates)
	commands.Perform(api, "PUT /shows/{id}/wait", "Join a show's waiting list", commands.Listener, Join)
	commands.Perform(api, "DELETE /shows/{id}/wait", "Leave a show's waiting list", commands.Listener, Leave)
	commands.Handle(api, "POST /shows/{id}/admissions", "Admit a ticket, once", Owner, AdmitByCode, commands.Creates, commands.Secret)
	commands.Handle(api, "POST /tickets/{id}/refund", "Refund one ticket", Buyer, Refund)
	commands.Handle(api, "POST /me/holders", "Save a ticket holder", commands.Listener, Save, commands.Creates)
	commands.Perform(api, "DELETE /me/holders/{id}", "Remove a saved holder", commands.Listener, RemoveHolder)
}
