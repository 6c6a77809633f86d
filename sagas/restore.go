package sagas

import (
	"context"
	"errors"
	"fmt"
	"time"

	"storyhall/commands"
	"storyhall/commands/orders"
	"storyhall/commands/site"
	"storyhall/internal/payment"
)

// AfterRestore returns at once, unless the site has been restored. Then the world has moved on without it, so it
// first asks the providers about every open payment, for as long as that takes. It is the First of the effects.
func (t Till) AfterRestore(ctx context.Context, e *Effects) error {
	for pause, told := e.FirstPause, ""; ; pause = min(2*pause, 30*e.FirstPause) {
		err := t.checkOpen(ctx, e.Writer)
		if err == nil || ctx.Err() != nil {
			return err
		} else if err.Error() != told {
			told = err.Error()
			e.Writer.Logger.Error("effects wait, as a payment that was open in the backup can't be checked; "+
				"set its provider up, or give up with POST /api/v1/admin/effects/resume", "error", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

// checkOpen goes on past a payment that its provider refuses to tell of, so that it holds up no other.
func (t Till) checkOpen(ctx context.Context, w *commands.Writer) (refusal error) {
	const page = 100
	for after, checked := "", 0; ; {
		var calls []orders.Call
		err := w.Insist(ctx, func(tx *commands.Tx) error {
			if calls = nil; site.BackupsOf(tx).Restored {
				calls = orders.InDoubt(tx, after, page)
			}
			if calls == nil && refusal == nil {
				site.ResumeEffects(tx, checked)
			}
			return nil
		})
		if err != nil || calls == nil {
			return errors.Join(err, refusal)
		}
		for _, c := range calls {
			after, checked = c.Payment, checked+1
			if err := t.check(ctx, w, c); errors.Is(err, payment.ErrRefused) || errors.Is(err, ErrHopeless) {
				refusal = fmt.Errorf("payment %s: %w", c.Payment, err)
			} else if err != nil {
				return fmt.Errorf("payment %s: %w", c.Payment, err)
			}
		}
	}
}

func (t Till) check(ctx context.Context, w *commands.Writer, c orders.Call) error {
	provider, ref, err := t.reach(ctx, c)
	if err != nil {
		return err
	}
	asking, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	news, err := provider.Query(asking, ref)
	if c.Session == "" && errors.Is(err, payment.ErrRefused) {
		return nil // it was still being opened, and this provider knows a payment only by its own name for it
	} else if err != nil {
		return err
	}
	return w.Insist(ctx, func(tx *commands.Tx) error { return orders.Hear(tx, c.Provider, news) })
}
