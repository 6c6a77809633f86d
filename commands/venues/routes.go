package venues

import "storyhall/commands"

// Routes serves the area's commands.
func Routes(api *commands.API) {
	commands.Handle(api, "POST /venues", "Add a venue", commands.Creator, Create, commands.Creates)
	Target.ServeRatings(api)
}
