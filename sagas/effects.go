package sagas

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/ThreeDotsLabs/watermill/message/router/middleware"
	"github.com/goccy/go-json"
	"go.opentelemetry.io/otel/trace"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"storyhall/commands"
	"storyhall/internal/media"
	"storyhall/internal/pump"
)

// ErrHopeless is wrapped in an effect's error to make it a dead letter without more tries.
var ErrHopeless = errors.New("trying again won't help")

// Policy is how one kind of effect is run. Zero fields take the defaults.
type Policy struct {
	Tries     int           // before it becomes a dead letter; 12, which span about 20 minutes
	Parallel  int           // how many tries are under way at once; 32
	PerSecond int64         // how many tries may start; unlimited
	Timeout   time.Duration // of one try; a minute
	Removes   bool          // it deletes media or keys, and so waits while a backup is made
}

// Job is one run of an effect.
type Job[P any] struct {
	Key     string // the same on every run: give it to the provider, so that a repeat does no harm
	Subject string
	Payload P
}

// Report is the command with which an effect tells its outcome. It commits once. Nil has nothing to tell.
type Report = func(*commands.Tx) error

// Effects runs the effects that are owed. It belongs on the node that writes.
type Effects struct {
	Writer *commands.Writer
	// FirstPause is the wait after a first failure. It doubles with each one, up to 300 times as long.
	FirstPause time.Duration
	// The rest may be nil.
	Hold *media.Hold
	// First must return before any effect runs.
	First func(context.Context) error
	// Tried hears of each try.
	Tried func(kind string, took time.Duration, err error)

	kinds     []effectKind
	schedules map[string]string // their default times, by subject
}

type effectKind struct {
	name   string
	policy Policy
	run    func(context.Context, commands.OwedEffect) (Report, error)
}

// Handle says how to run one kind of effect. An error, a time-out too, means that the outcome is unknown and the
// effect runs again; a provider's "no" is a report. The last error goes into the log, so it must hold nothing personal.
func Handle[P any](e *Effects, kind commands.Effect[P], policy Policy, run func(context.Context, Job[P]) (Report, error)) {
	e.kinds = append(e.kinds, effectKind{string(kind), policy, func(ctx context.Context, owed commands.OwedEffect) (Report, error) {
		job := Job[P]{Key: owed.Effect, Subject: owed.Subject}
		if err := json.Unmarshal(owed.Payload, &job.Payload); err != nil {
			return nil, errors.Join(ErrHopeless, err)
		}
		ctx, cancel := context.WithTimeout(ctx, cmp.Or(policy.Timeout, time.Minute))
		defer cancel()
		return run(ctx, job)
	}})
}

// Run runs effects until ctx ends. Those that it leaves unfinished stay owed.
func (e *Effects) Run(ctx context.Context) error {
	if e.First != nil {
		if err := e.First(ctx); err != nil && ctx.Err() == nil {
			return err
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return e.declareSchedules(ctx) })
	for _, kind := range e.kinds {
		group.Go(func() error {
			source := func(send pump.Send[*underWay]) error { return e.dispatch(ctx, kind, send) }
			return pump.Run(ctx, kind.name, source, func(ctx context.Context, u *underWay) error {
				if err := u.takeSlot(ctx); err != nil {
					return err
				}
				defer u.leaveSlot()
				return e.try(ctx, kind, u.OwedEffect)
			}, e.middleware(kind.policy)...)
		})
	}
	return group.Wait()
}

func (e *Effects) middleware(policy Policy) []message.HandlerMiddleware {
	chain := []message.HandlerMiddleware{middleware.Retry{
		MaxRetries:      cmp.Or(policy.Tries, 12) - 1,
		InitialInterval: e.FirstPause, MaxInterval: 300 * e.FirstPause, Multiplier: 2, RandomizationFactor: 0.2,
		ShouldRetry: func(try middleware.RetryParams) bool { return !errors.Is(try.Err, ErrHopeless) },
	}.Middleware}
	if policy.PerSecond > 0 {
		chain = append(chain, middleware.NewThrottle(policy.PerSecond, time.Second).Middleware)
	}
	return chain
}

// mostUnderWay bounds the effects of one kind that are being tried or wait for their next try.
const mostUnderWay = 4096

// underWay is an effect between its first try and its last. It holds one of its kind's slots only during a try, so
// that one which keeps failing holds up no other.
type underWay struct {
	commands.OwedEffect
	slots *semaphore.Weighted
	holds bool
}

func (u *underWay) takeSlot(ctx context.Context) (err error) {
	if !u.holds {
		err = u.slots.Acquire(ctx, 1)
		u.holds = err == nil
	}
	return err
}

func (u *underWay) leaveSlot() {
	u.holds = false
	u.slots.Release(1)
}

// dispatch sends each owed effect of one kind once, oldest first.
func (e *Effects) dispatch(ctx context.Context, kind effectKind, send pump.Send[*underWay]) error {
	const page = 100
	var running errgroup.Group
	running.SetLimit(mostUnderWay)
	slots := semaphore.NewWeighted(int64(cmp.Or(kind.policy.Parallel, 32)))
	for cursor := ""; ctx.Err() == nil; {
		seen := e.Writer.Owed.Get()
		var next []commands.OwedEffect
		err := e.Writer.Insist(ctx, func(tx *commands.Tx) error {
			next = commands.OwedEffects(tx, kind.name, cursor, page)
			return nil
		})
		if err != nil && ctx.Err() == nil {
			return errors.Join(err, running.Wait())
		}
		for _, owed := range next {
			cursor = owed.Cursor()
			if u := (&underWay{OwedEffect: owed, slots: slots}); u.takeSlot(ctx) == nil {
				running.Go(func() error {
					e.bury(ctx, owed, send(u))
					return nil
				})
			}
		}
		if len(next) < page {
			_ = e.Writer.Owed.Wait(ctx, seen+1) // it fails only when ctx ends, and so does the loop
		}
	}
	return running.Wait()
}

// bury makes a dead letter of an effect whose last try failed.
func (e *Effects) bury(ctx context.Context, owed commands.OwedEffect, failure error) {
	if failure == nil || ctx.Err() != nil {
		return
	}
	err := e.Writer.Insist(ctx, func(tx *commands.Tx) error {
		owed.Fail(tx, firstLine(failure.Error()))
		return nil
	})
	if traces := e.Writer.Traces; traces != nil {
		ctx = trace.ContextWithSpanContext(ctx, traces.Of(owed.Origin.Position))
	}
	e.Writer.Logger.ErrorContext(ctx, "an effect ran out of tries", "kind", owed.Kind, "subject", owed.Subject, "error", errors.Join(failure, err))
}

// firstLine returns as much of a text as goes into the log.
func firstLine(text string) string {
	const longest = 500
	line, _, _ := strings.Cut(text, "\n")
	return strings.ToValidUTF8(line[:min(len(line), longest)], "")
}
