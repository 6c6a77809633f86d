package identity

import "storyhall/commands"

// Routes serves the area's commands.
func Routes(api *commands.API, a Accounts) {
	commands.Prepare(api, "POST /accounts", "Sign up", commands.Anyone,
		func(r *commands.Request, c SignUp) (commands.Decision[commands.Created], error) {
			return a.SignUp(r.Context(), c)
		},
		commands.Creates)
	commands.Prepare(api, "POST /setup", "Create the first administrator", commands.Anyone,
		func(r *commands.Request, c SetUp) (commands.Decision[commands.Created], error) {
			return a.SetUp(r.Context(), c)
		},
		commands.Creates)
	commands.Prepare(api, "POST /sessions", "Log in", commands.Anyone, a.LogIn, commands.Creates, commands.Secret)
	commands.Prepare(api, "DELETE /sessions/current", "Log out", commands.Listener, logOut)
	commands.Perform(api, "PUT /admin/users/{id}/roles", "Assign roles", commands.Administrator, Assign)
}
