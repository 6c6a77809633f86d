package commands

import (
	"net/http"

	"github.com/goccy/go-json"

	"storyhall/events"
	"storyhall/internal/problem"
	"storyhall/internal/store"
)

// ErrNoSuchDeadLetter refuses to retry or dismiss what is not a dead letter.
var ErrNoSuchDeadLetter = problem.New(http.StatusNotFound, "no_such_dead_letter", "There is no such dead letter.")

// Effect names a kind of saga step that calls outside, and what it needs to know. The payload goes into the log,
// so personal data in it must be sealed.
type Effect[P any] string

// Request owes the effect on behalf of subject. It runs after the commit, at least once.
func (k Effect[P]) Request(tx *Tx, subject string, payload P) { k.request(tx, subject, payload) }

// Shelve makes the effect a dead letter at once, so that it runs only when a person says so.
func (k Effect[P]) Shelve(tx *Tx, subject string, payload P, cause string) {
	tx.Emit(subject, events.EffectFailed{Effect: k.request(tx, subject, payload), Kind: string(k), Cause: cause})
}

func (k Effect[P]) request(tx *Tx, subject string, payload P) (id string) {
	data, err := json.Marshal(payload)
	if err != nil {
		panic(err)
	}
	id = tx.NewID()
	tx.Emit(subject, events.EffectRequested{Effect: id, Kind: string(k), Payload: data})
	return id
}

// OwedEffect is an effect that has neither finished nor been dismissed.
type OwedEffect struct {
	events.EffectRequested
	Subject string
	Dead    bool
	Origin  origin
}

var (
	effects     = store.NewDocs[OwedEffect](Schema, "effect")
	effectsOwed = store.NewSets(Schema, "effects-owed") // by kind; dead letters are left out
)

// Cursor sorts the effects of one kind in the order in which they became owed.
func (o OwedEffect) Cursor() string { return store.Rank(o.Origin.Position, o.Effect) }

// OwedEffects returns the next effects of a kind that are to run.
func OwedEffects(tx *Tx, kind, cursor string, limit int) (owed []OwedEffect) {
	for _, member := range effectsOwed.Range(tx, kind, store.Range{After: cursor, Limit: limit}) {
		owed = append(owed, effects.Get(tx, store.ID(member)))
	}
	return owed
}

// Finish records that the effect has run, along with what it reports. It does so once, however often the effect ran.
func (o OwedEffect) Finish(tx *Tx, report func(*Tx) error) error {
	if !effects.Has(tx, o.Effect) {
		return nil
	}
	tx.resume(o.Origin)
	tx.Emit(o.Subject, events.EffectFinished{Effect: o.Effect})
	if report == nil {
		return nil
	}
	return report(tx)
}

// Fail makes a dead letter of the effect.
func (o OwedEffect) Fail(tx *Tx, cause string) {
	if now, owed := effects.Find(tx, o.Effect); owed && !now.Dead {
		tx.resume(o.Origin)
		tx.Emit(o.Subject, events.EffectFailed{Effect: o.Effect, Kind: o.Kind, Cause: cause})
	}
}

// IsDeadLetter reports whether an effect waits for a person.
func IsDeadLetter(tx *Tx, id string) bool { return effects.Get(tx, id).Dead }

// DeadLetter returns an effect that has run out of tries.
func DeadLetter(tx *Tx, id string) (OwedEffect, error) {
	o := effects.Get(tx, id)
	if !o.Dead {
		return o, ErrNoSuchDeadLetter
	}
	tx.resume(o.Origin)
	return o, nil
}

func init() {
	unqueue := func(s *State, id string) *OwedEffect {
		o := effects.Edit(s, id)
		effectsOwed.Remove(s, o.Kind, o.Cursor())
		return o
	}
	Fold(func(s *State, e *events.Event, d events.EffectRequested) {
		o := OwedEffect{EffectRequested: d, Subject: e.Subject, Origin: originOf(e)}
		effects.Put(s, d.Effect, o)
		effectsOwed.Add(s, d.Kind, o.Cursor())
	})
	Fold(func(s *State, _ *events.Event, d events.EffectFailed) { unqueue(s, d.Effect).Dead = true })
	Fold(func(s *State, e *events.Event, d events.EffectRetried) {
		o := effects.Edit(s, d.Effect)
		o.Dead, o.Origin = false, originOf(e)
		effectsOwed.Add(s, o.Kind, o.Cursor())
	})
	Fold(func(s *State, _ *events.Event, d events.EffectFinished) {
		unqueue(s, d.Effect)
		effects.Delete(s, d.Effect)
	})
	Fold(func(s *State, _ *events.Event, d events.EffectDismissed) { effects.Delete(s, d.Effect) })
}
