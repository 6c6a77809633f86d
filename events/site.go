package events

import (
	"time"

	"github.com/goccy/go-json"

	"storyhall/internal/vault"
)

// Site is the subject of events about the site as a whole.
const Site = "site"

// SiteFounded is the first event of every log.
type SiteFounded struct {
	Log  string `json:"log"`
	Demo bool   `json:"demo,omitempty"`
}

// SiteConfigured replaces the site's settings.
type SiteConfigured struct {
	Name      string `json:"name" minLength:"1" maxLength:"60"`
	PublicURL string `json:"public_url,omitempty" maxLength:"200" doc:"Where listeners reach the site, such as https://example.com"`
	Currency  string `json:"currency" minLength:"3" maxLength:"3" doc:"ISO 4217 code; fixed by the first movement of money"`
	TimeZone  string `json:"time_zone" minLength:"1" maxLength:"60" doc:"IANA name"`
}

// EpochStarted is the first event of each writer. It fences off the writer before it.
type EpochStarted struct{}

// RequestRemembered keeps the answer to a request that had an Idempotency-Key. Its subject is the key's digest.
type RequestRemembered struct {
	Expires time.Time             `json:"expires"`
	Receipt vault.Sealed[Receipt] `json:"receipt"`
}

// Receipt is what a repeated request is compared with and answered from.
type Receipt struct {
	Fingerprint string          `json:"fingerprint"`
	Answer      json.RawMessage `json:"answer,omitempty"` // left out when it held a secret
}

// TimerSet sets or moves one of its subject's timers.
type TimerSet struct {
	Timer string    `json:"timer"`
	Due   time.Time `json:"due"`
}

// TimerCancelled stops one of its subject's timers.
type TimerCancelled struct {
	Timer string `json:"timer"`
}

// TimerFired says that one of its subject's timers came due.
type TimerFired struct {
	Timer string `json:"timer"`
}

// EffectRequested owes a call to the outside on behalf of its subject.
type EffectRequested struct {
	Effect  string          `json:"effect"` // also the key that makes the call safe to repeat
	Kind    string          `json:"kind"`
	Payload json.RawMessage `json:"payload"`
}

// EffectFinished says that an effect has run and reported.
type EffectFinished struct {
	Effect string `json:"effect"`
}

// EffectFailed makes a dead letter of an effect that ran out of tries.
type EffectFailed struct {
	Effect string `json:"effect"`
	Kind   string `json:"kind"`
	Cause  string `json:"cause"`
}

// EffectRetried makes a dead letter owed again.
type EffectRetried struct {
	Effect string `json:"effect"`
}

// EffectDismissed says that a person gave up a dead letter.
type EffectDismissed struct {
	Effect string `json:"effect"`
	Reason string `json:"reason"`
}

func init() {
	define[SiteFounded]("site.founded")
	define[SiteConfigured]("site.configured")
	define[EpochStarted]("epoch.started")
	define[RequestRemembered]("request.remembered")
	define[TimerSet]("timer.set")
	define[TimerCancelled]("timer.cancelled")
	define[TimerFired]("timer.fired")
	define[EffectRequested]("effect.requested")
	define[EffectFinished]("effect.finished")
	define[EffectFailed]("effect.failed")
	define[EffectRetried]("effect.retried")
	define[EffectDismissed]("effect.dismissed")
}
