// Package limit keeps abusers out: rate limits, and the captcha that lets a person past some of them.
package limit

import (
	"fmt"
	"strings"

	"storyhall/events"
	"storyhall/internal/httpapi"
)

// What a limit can be on, beside a route.
const (
	Everything   = "*"
	FailedLogins = "failed logins"
	Codes        = "codes"
)

// What a limit counts by.
const (
	Address = "address"
	Account = "account"
	Site    = "site"
)

const minute, hour, day = 60, 60 * 60, 24 * 60 * 60

// Defaults are above what a school behind one address, or a creator's import of thousands of tracks, brings.
var Defaults = []events.RateLimit{
	{On: Everything, By: Address, Count: 60_000, Seconds: minute},
	{On: Everything, By: Account, Count: 30_000, Seconds: minute},
	{On: "POST /accounts", By: Address, Count: 300, Seconds: hour, Captcha: true},
	{On: "POST /accounts", By: Address, Count: 3_000, Seconds: hour},
	{On: "POST /sessions", By: Address, Count: 600, Seconds: minute},
	{On: "POST /password-resets", By: Address, Count: 60, Seconds: minute},
	{On: "GET /captchas/{id}/image", By: Address, Count: 600, Seconds: minute},
	{On: "GET /captchas/{id}/audio", By: Address, Count: 60, Seconds: minute},
	{On: "POST /{kind}/{id}/comments", By: Account, Count: 60, Seconds: minute, Captcha: true},
	{On: "POST /posts", By: Account, Count: 60, Seconds: hour, Captcha: true},
	{On: "POST /photos", By: Account, Count: 300, Seconds: hour},
	{On: "POST /{kind}/{id}/reports", By: Account, Count: 60, Seconds: hour},
	{On: "PUT /users/{id}/follow", By: Account, Count: 600, Seconds: hour, Captcha: true},
	{On: "POST /venues/{id}/redemptions", By: Account, Count: 600, Seconds: minute},
	{On: "PATCH /me", By: Account, Count: 120, Seconds: hour},
	{On: "PUT /me/avatar", By: Account, Count: 30, Seconds: hour},
	{On: "GET /me/data", By: Account, Count: 10, Seconds: hour},
	{On: FailedLogins, By: Account, Count: 5, Seconds: hour, Captcha: true},
	{On: FailedLogins, By: Address, Count: 100, Seconds: hour, Captcha: true},
	{On: FailedLogins, By: Address, Count: 1_000, Seconds: hour},
	{On: Codes, By: Address, Count: 30, Seconds: hour, Captcha: true},
	{On: Codes, By: Address, Count: 500, Seconds: day},
	{On: Codes, By: Account, Count: 1, Seconds: minute},
	{On: Codes, By: Account, Count: 3, Seconds: day, Captcha: true},
	{On: Codes, By: Account, Count: 10, Seconds: day},
	{On: Codes, By: Site, Count: 10_000, Seconds: day},
}

type rule struct {
	events.RateLimit
	name         string // the same for the same limit on every node
	method, path string // of a route
}

func ruleOf(l events.RateLimit) *rule {
	method, path, _ := strings.Cut(l.On, " ")
	return &rule{l, fmt.Sprint(l), method, httpapi.Prefix + path}
}

func (r *rule) covers(method, path string) bool {
	return r.On == Everything || r.method == method && Matches(r.path, path)
}

// Matches reports whether a path fits a pattern, in which a part such as {id} stands for any.
func Matches(pattern, path string) bool {
	for {
		want, patternLeft, patternGoesOn := strings.Cut(pattern, "/")
		got, pathLeft, pathGoesOn := strings.Cut(path, "/")
		if patternGoesOn != pathGoesOn || want != got && !strings.HasPrefix(want, "{") {
			return false
		}
		if pattern, path = patternLeft, pathLeft; !patternGoesOn {
			return true
		}
	}
}
