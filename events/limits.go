package events

// RateLimit allows so many of something in a window that starts with the first of them.
type RateLimit struct {
	On      string `json:"on" minLength:"1" maxLength:"200" doc:"* for every request; a route of the API such as POST /vouchers/{id}/claims, where an id in place of {id} picks one entity; failed logins; or codes"`
	By      string `json:"by" enum:"address,account,site" doc:"For failed logins the account is the name that was typed, and for codes the recipient"`
	Count   int    `json:"count" minimum:"0" maximum:"1000000000"`
	Seconds int    `json:"seconds" minimum:"1" maximum:"86400"`
	Captcha bool   `json:"captcha,omitempty" doc:"Past the limit, ask for a captcha rather than refuse"`
}

// RateLimitsSet replaces the site's rate limits.
type RateLimitsSet struct {
	Limits []RateLimit `json:"limits" maxItems:"100"`
}

// RateLimitsReset goes back to the default limits.
type RateLimitsReset struct{}

func init() {
	define[RateLimitsSet]("rate_limits.set")
	define[RateLimitsReset]("rate_limits.reset")
}
