package site

import "storyhall/commands"

// Routes serves the area's commands.
func Routes(api *commands.API) {
	commands.Perform(api, "PUT /admin/settings", "Change the site's settings", commands.Administrator, Configure)
	commands.Perform(api, "POST /admin/dead-letters/{id}/retry", "Retry a dead letter", commands.Administrator, Retry)
	commands.Perform(api, "POST /admin/dead-letters/{id}/dismiss", "Dismiss a dead letter", commands.Administrator, Dismiss)
}
