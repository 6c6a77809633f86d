package commands

import (
	"net/http"
	"time"

	"storyhall/events"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/vault"
)

const (
	idempotencyHeader = "Idempotency-Key"
	maxKeyBytes       = 255
	keyLife           = 24 * time.Hour
)

// ErrKeyReused refuses a request that differs from the one that first had its Idempotency-Key.
var ErrKeyReused = problem.New(http.StatusUnprocessableEntity, "idempotency_key_reused", "This Idempotency-Key was used for another request.")

// Credential is a field that must leave no trace, such as a password. It is no part of a request's fingerprint.
type Credential string

// MarshalText hides the credential.
func (Credential) MarshalText() ([]byte, error) { return nil, nil }

var (
	requests         = store.NewDocs[events.RequestRemembered](Schema, "request")
	requestsByExpiry = store.NewSets(Schema, "requests-by-expiry")
	requestsSwept    = store.NewDocs[string](Schema, "requests-swept") // the last member that was removed
)

// once runs decide unless the actor has sent this key to this route before, and returns the answer as JSON.
// The receipt is sealed for the actor, as both its halves may tell of personal fields. A stranger's command, such
// as a sign-up, is remembered only if it sets the actor.
func once(tx *Tx, routeAndKey, fingerprint string, secret bool, decide func() ([]byte, error)) ([]byte, error) {
	id := tx.Signer("idempotency").Digest(tx.Actor.ID + " " + routeAndKey)
	if first := requests.Get(tx, id); tx.Now.Before(first.Expires) {
		switch receipt := first.Receipt.Open(tx); {
		case receipt.Fingerprint != fingerprint:
			return nil, ErrKeyReused
		case receipt.Answer != nil:
			return receipt.Answer, nil
		}
		return decide()
	}

	answer, err := decide()
	if err == nil {
		err = tx.Settle()
	}
	if err != nil || tx.Actor.ID == "" {
		return answer, err
	}
	receipt := events.Receipt{Fingerprint: fingerprint}
	if !secret {
		receipt.Answer = answer
	}
	tx.Emit(id, events.RequestRemembered{Expires: tx.Now.Add(keyLife), Receipt: vault.Seal(tx, tx.Actor.ID, receipt)})
	return answer, nil
}

func init() {
	Fold(func(s *State, e *events.Event, d events.RequestRemembered) {
		requests.Put(s, e.Subject, d)
		requestsByExpiry.Add(s, "", store.RankTime(d.Expires, e.Subject))
		if e.Position%sweepEvery == 0 {
			sweepRequests(s, e.Time)
		}
	})
}

// About one new key in this many clears away up to twice as many expired ones, so they never pile up.
const sweepEvery = 61

func sweepRequests(s *State, now time.Time) {
	for _, member := range requestsByExpiry.Range(s, "", store.Range{After: requestsSwept.Get(s, ""), Limit: 2 * sweepEvery}) {
		if member >= store.RankTime(now, "") {
			return
		}
		if id := store.ID(member); requests.Get(s, id).Expires.Before(now) {
			requests.Delete(s, id)
		}
		requestsByExpiry.Remove(s, "", member)
		requestsSwept.Put(s, "", member)
	}
}
