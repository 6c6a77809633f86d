package identity

import (
	"net/http"
	"strings"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/httpapi"
	"storyhall/internal/limit"
	"storyhall/internal/person"
	"storyhall/internal/problem"
)

// ErrPhoneRequired refuses public content where the operator asks for a verified number.
var ErrPhoneRequired = problem.New(http.StatusForbidden, "phone_required", "Add a phone number under Security before you post.")

func init() {
	commands.Fold(func(s *commands.State, _ *events.Event, d events.AccountPolicySet) {
		tables.Policy.Put(s, events.Site, d)
	})
}

func (a Accounts) setPolicy(tx *commands.Tx, c events.AccountPolicySet) error {
	if codes, _ := a.Ways[ByCode].(Codes); c.PostingNeedsPhone && codes.SMS == nil {
		return ErrWayClosed.Withf("Nobody could verify a number: start the site with --aliyun-sms first.")
	}
	return SetPolicy(tx, c)
}

// SetPolicy replaces what the operator asks of accounts. It never takes the actor's own role away.
func SetPolicy(tx *commands.Tx, c events.AccountPolicySet) error {
	if c.StaffNeedTOTP && Users.Get(tx, tx.Actor.ID).Factor == "" {
		return access.ErrStaffNeedTOTP.Withf("Turn on two-step verification for yourself first.")
	}
	tx.Emit(events.Site, c)
	return nil
}

// MayPost refuses if the actor must verify a phone number before they make anything public. Staff need not.
func MayPost(tx *commands.Tx) error {
	if tx.Actor.ID != "" && !tx.Actor.Is(access.Moderator) && tables.Policy.Get(tx, events.Site).PostingNeedsPhone &&
		Users.Get(tx, tx.Actor.ID).Ways[person.Phone] == "" {
		return ErrPhoneRequired
	}
	return nil
}

// setLimits refuses a limit on what does not exist, which would look like protection and give none.
func setLimits(api *commands.API) func(*commands.Request, events.RateLimitsSet) (commands.Decision[commands.Done], error) {
	isRoute := func(on string) bool {
		method, path, _ := strings.Cut(on, " ")
		for pattern := range api.Huma.OpenAPI().Paths {
			if at := httpapi.Prefix + path; (limit.Matches(pattern, at) || limit.Matches(at, pattern)) && api.Documented(method, pattern) != nil {
				return true
			}
		}
		return false
	}
	return func(_ *commands.Request, c events.RateLimitsSet) (commands.Decision[commands.Done], error) {
		var refusal error
		for _, l := range c.Limits {
			switch {
			case l.On == limit.Everything && (l.Captcha || l.Count < l.Seconds):
				refusal = problem.ErrInvalid.Withf("A limit on * takes no captcha and allows at least one request a second, or nobody could log in.")
			case l.On != limit.Everything && l.On != limit.FailedLogins && l.On != limit.Codes && !isRoute(l.On):
				refusal = problem.ErrInvalid.Withf("%q is not *, failed logins, codes or a route such as POST /orders.", l.On)
			}
		}
		return perform(func(tx *commands.Tx) error {
			if refusal == nil {
				tx.Emit(events.Site, c)
			}
			return refusal
		}), nil
	}
}

func resetLimits(tx *commands.Tx, _ struct{}) error {
	tx.Emit(events.Site, events.RateLimitsReset{})
	return nil
}
