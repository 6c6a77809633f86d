package identity

import (
	"storyhall/commands"
	"storyhall/commands/pictures"
	"storyhall/internal/httpapi"
)

// Routes serves the area's commands.
func Routes(api *commands.API, a Accounts) {
	commands.Prepare(api, "POST /accounts", "Sign up", commands.Anyone,
		func(r *commands.Request, c SignUp) (commands.Decision[commands.Created], error) {
			c.language = httpapi.Language(r.HTTP)
			return a.SignUp(r.Context(), c)
		},
		commands.Creates)
	commands.Prepare(api, "POST /setup", "Create the first administrator", commands.Anyone,
		func(r *commands.Request, c SetUp) (commands.Decision[commands.Created], error) {
			c.language = httpapi.Language(r.HTTP)
			return a.SetUp(r.Context(), c)
		},
		commands.Creates)

	commands.Prepare(api, "POST /codes", "Send a code by e-mail or SMS", commands.Anyone, a.Ways[ByCode].(Codes).ask, commands.Creates, commands.Secret)
	commands.Prepare(api, "POST /login-trips", "Get the address of a provider's login page", commands.Anyone, a.startTrip, commands.Secret)
	commands.Prepare(api, "POST /sessions", "Log in", commands.Anyone, a.logIn, commands.Creates, commands.Secret)
	commands.Prepare(api, "DELETE /sessions/current", "Log out", commands.Listener, logOut)
	commands.Perform(api, "DELETE /me/sessions/{id}", "End one of my sessions", commands.Listener, EndSession)
	commands.Perform(api, "DELETE /me/sessions", "End my other sessions", commands.Listener, EndOtherSessions)

	commands.Prepare(api, "POST /me/ways", "Link a way in", commands.Listener, a.link)
	commands.Prepare(api, "DELETE /me/ways/{way}", "Unlink a way in", commands.Listener, a.unlink)
	commands.Prepare(api, "POST /me/openid", "Say who I am in WeChat, for payments alone", commands.Listener, a.noteOpenID)
	commands.Prepare(api, "PUT /me/password", "Set my password", commands.Listener, a.changePassword)
	commands.Prepare(api, "POST /password-resets", "Set a forgotten password", commands.Anyone, a.resetPassword)
	commands.Prepare(api, "POST /recoveries", "Let the operator back in", commands.Anyone, recoverAccount, commands.Creates, commands.Secret)
	commands.Prepare(api, "POST /me/totp-secrets", "Get a secret for an authenticator app", commands.Listener, newTOTPSecret, commands.Secret)
	commands.Prepare(api, "PUT /me/totp", "Turn two-step verification on", commands.Listener, a.enableTOTP, commands.Secret)
	commands.Prepare(api, "DELETE /me/totp", "Turn two-step verification off", commands.Listener, a.disableTOTP)

	commands.Perform(api, "PATCH /me", "Edit my profile", commands.Listener, Edit)
	commands.Prepare(api, "PUT /me/avatar", "Set my avatar", commands.Listener, a.uploadAvatar, pictures.Body)
	commands.Perform(api, "DELETE /me/avatar", "Remove my avatar", commands.Listener, removeAvatar)
	commands.Prepare(api, "DELETE /me", "Erase my account for good", commands.Listener, a.eraseMe)

	commands.Perform(api, "PUT /admin/users/{id}/roles", "Assign roles", commands.Administrator, Assign)
	commands.Perform(api, "PUT /admin/users/{id}/lock", "Lock an account", commands.Moderator, Lock)
	commands.Perform(api, "DELETE /admin/users/{id}/lock", "Unlock an account", commands.Moderator, Unlock)
	commands.Perform(api, "DELETE /admin/users/{id}/profile", "Clear a public profile", commands.Moderator, ClearProfile)
	commands.Prepare(api, "POST /admin/users/{id}/reset-links", "Make a link that sets a password once", commands.Administrator,
		issueResetLink, commands.Creates, commands.Secret)
	commands.Perform(api, "DELETE /admin/users/{id}/totp", "Remove a second factor", commands.Administrator, RemoveTOTP)
	commands.Perform(api, "DELETE /admin/users/{id}", "Erase an account for good", commands.Administrator, eraseUser)
	commands.Perform(api, "PUT /admin/account-policy", "Say what is asked of accounts", commands.Administrator, a.setPolicy)
	commands.Prepare(api, "PUT /admin/rate-limits", "Replace the rate limits", commands.Administrator, setLimits(api))
	commands.Perform(api, "DELETE /admin/rate-limits", "Go back to the default rate limits", commands.Administrator, resetLimits)
}
