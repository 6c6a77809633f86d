package site

import "storyhall/commands"

// Routes serves the area's commands.
func Routes(api *commands.API) {
	commands.Perform(api, "PUT /admin/settings", "Change the site's settings", commands.Administrator, Configure)
	commands.Perform(api, "POST /admin/dead-letters/{id}/retry", "Retry a dead letter", commands.Administrator, Retry)
	commands.Perform(api, "POST /admin/dead-letters/{id}/dismiss", "Dismiss a dead letter", commands.Administrator, Dismiss)
	commands.Perform(api, "PUT /admin/schedules/{id}", "Retime a schedule", commands.Administrator, Retime)
	commands.Perform(api, "POST /admin/schedules/{id}/pause", "Pause a schedule", commands.Administrator, Pause)
	commands.Perform(api, "POST /admin/schedules/{id}/resume", "Resume a schedule", commands.Administrator, Resume)
	commands.Perform(api, "POST /admin/schedules/{id}/run", "Run a schedule's job now", commands.Administrator, RunNow)
}
