package site

import "storyhall/commands"

// Routes serves the area's commands.
func Routes(api *commands.API) {
	commands.Perform(api, "PUT /admin/settings", "Change the site's settings", commands.Administrator, Configure)
	commands.Perform(api, "PUT /admin/footer", "Replace the footer", commands.Administrator, SetFooter)
	commands.Perform(api, "PUT /admin/pages/{id}", "Write the terms, privacy, refunds or contact page", commands.Administrator, Write)

	commands.Perform(api, "POST /admin/timer-moves", "Fire a timer now, or at another time", commands.Administrator, Move)
	commands.Handle(api, "POST /admin/dead-letter-retries", "Retry the oldest 1,000 dead letters", commands.Administrator, RetryAll)
	commands.Perform(api, "POST /admin/dead-letters/{id}/retry", "Retry a dead letter", commands.Administrator, Retry)
	commands.Perform(api, "POST /admin/dead-letters/{id}/dismiss", "Dismiss a dead letter", commands.Administrator, Dismiss)
	commands.Perform(api, "PUT /admin/schedules/{id}", "Retime a schedule", commands.Administrator, Retime)
	commands.Perform(api, "POST /admin/schedules/{id}/pause", "Pause a schedule", commands.Administrator, Pause)
	commands.Perform(api, "POST /admin/schedules/{id}/resume", "Resume a schedule", commands.Administrator, Resume)
	commands.Perform(api, "POST /admin/schedules/{id}/run", "Run a schedule's job now", commands.Administrator, RunNow)
}
