package simulation_test

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/goccy/go-json"
	"github.com/stretchr/testify/require"

	"storyhall/commands"
	"storyhall/commands/orders"
	"storyhall/commands/site"
	"storyhall/events"
	"storyhall/internal/payment"
	"storyhall/sagas"
)

// bank is a provider that loses calls and their answers, declines refunds, lets closed payments be paid, and delays,
// repeats, reorders and drops its notifications, until it is calm.
type bank struct {
	*world
	trades  map[string]*payment.News
	opened  []string
	refunds map[string]*payment.RefundNews
	back    map[string]int64 // of each payment
	post    []payment.News
	reports []func(*commands.Tx) error
	letters []string
	calm    bool
}

var banks sync.Map

func (w *world) bank() *bank {
	b, known := banks.LoadOrStore(w, &bank{world: w, trades: map[string]*payment.News{}, refunds: map[string]*payment.RefundNews{}, back: map[string]int64{}})
	if !known {
		w.t.Cleanup(func() { banks.Delete(w) })
	}
	return b.(*bank)
}

func (w *world) shop() orders.Shop {
	return orders.Shop{OrderTimeout: time.Hour, HoldTimeout: 10 * time.Minute, Providers: payment.Providers{"bank": w.bank()}}
}

func (b *bank) sometimes(n int) bool { return !b.calm && b.IntN(n) == 0 }

func (b *bank) timeOut() error {
	if b.sometimes(5) {
		return errors.New("timed out")
	}
	return nil
}

func (*bank) Takes(string) bool { return true }

func (*bank) Read(context.Context, http.Header, []byte) (payment.News, error) {
	return payment.News{}, errors.ErrUnsupported
}

func (b *bank) Open(_ context.Context, r payment.Request) (events.PaymentSession, error) {
	if b.trades[r.Payment] == nil {
		b.trades[r.Payment] = &payment.News{Payment: r.Payment, Reference: r.Payment, State: payment.Unpaid, Amount: r.Amount, Currency: r.Currency}
		b.opened = append(b.opened, r.Payment)
	}
	return events.PaymentSession{}, b.timeOut()
}

func (b *bank) Query(_ context.Context, ref payment.Ref) (payment.News, error) {
	return *b.trades[ref.Payment], b.timeOut()
}

func (b *bank) Close(ctx context.Context, ref payment.Ref) (payment.News, error) {
	if err := b.timeOut(); err != nil {
		return payment.News{}, err
	}
	if trade := b.trades[ref.Payment]; trade.State == payment.Unpaid {
		trade.State = payment.Closed
	}
	return b.Query(ctx, ref)
}

func (b *bank) Refund(_ context.Context, r payment.Refund) (payment.RefundState, error) {
	if b.refunds[r.Key] == nil {
		b.refunds[r.Key] = &payment.RefundNews{Key: r.Key, State: payment.RefundPending, Amount: r.Amount}
	}
	if refund := b.refunds[r.Key]; refund.State == payment.RefundPending && !b.sometimes(3) {
		if refund.State = payment.RefundDeclined; !b.sometimes(5) {
			refund.State, b.back[r.Payment] = payment.RefundDone, b.back[r.Payment]+r.Amount
		}
		b.tell(r.Payment, refund)
	}
	return b.refunds[r.Key].State, b.timeOut()
}

func (b *bank) tell(id string, refund *payment.RefundNews) {
	news := *b.trades[id]
	news.Refund = refund
	b.post = append(b.post, slices.Repeat([]payment.News{news}, b.IntN(3))...)
}

// customer pays, or disputes, one of the last payments. Polling can make up for a notification only while a payment
// is open, so any other is never dropped.
func (b *bank) customer() {
	id := b.opened[len(b.opened)-1-b.IntN(min(3, len(b.opened)))]
	var known bool
	b.do(func(tx *commands.Tx) error {
		known = orders.Orders.Get(tx, id[:26]).Payment(id).State == "open"
		return nil
	})
	switch trade := b.trades[id]; {
	case trade.State == payment.Unpaid && known:
		trade.State = payment.Paid
		b.tell(id, nil)
	case trade.State != payment.Paid && b.sometimes(3):
		trade.State = payment.Paid
		b.post = append(b.post, *trade)
	case trade.State == payment.Paid && b.refunds[id] == nil && b.sometimes(12):
		news := *trade
		news.Refund = &payment.RefundNews{Key: "dispute " + id, State: payment.RefundDone, Amount: 1 + b.Int64N(trade.Amount), Dispute: true}
		b.refunds[id], b.back[id], b.post = news.Refund, b.back[id]+news.Refund.Amount, append(b.post, news, news)
	}
}

func (b *bank) do(decide func(*commands.Tx) error) {
	require.NoError(b.t, b.Writer.Insist(b.t.Context(), decide))
}

// call runs an effect that is owed, and keeps its report for later. One that fails may run out of tries.
func (b *bank) call(owed commands.OwedEffect, run func(context.Context, sagas.Job[orders.Call]) (sagas.Report, error)) {
	job := sagas.Job[orders.Call]{Key: owed.Effect, Subject: owed.Subject}
	require.NoError(b.t, json.Unmarshal(owed.Payload, &job.Payload))
	if report, err := run(b.t.Context(), job); err == nil {
		b.reports = append(b.reports, func(tx *commands.Tx) error { return owed.Finish(tx, report) })
	} else if b.sometimes(4) {
		b.letters = append(b.letters, owed.Effect)
		b.reports = append(b.reports, func(tx *commands.Tx) error { owed.Fail(tx, "gave up"); return nil })
	}
}

// work does some of what is owed and on its way, in any order, and reports whether there was any.
func (b *bank) work() bool {
	till := sagas.Till{Providers: b.shop().Providers, Vault: b.Writer.Vault}
	runs := map[string]func(context.Context, sagas.Job[orders.Call]) (sagas.Report, error){
		"payment.open": till.Open, "payment.query": till.Query, "payment.close": till.Close, "refund.send": till.Refund,
	}
	var owed []commands.OwedEffect
	b.do(func(tx *commands.Tx) error {
		owed = nil
		for _, kind := range []string{"payment.open", "payment.query", "payment.close", "refund.send"} {
			owed = append(owed, commands.OwedEffects(tx, kind, "", 100)...)
		}
		return nil
	})
	for _, effect := range owed {
		if !b.sometimes(4) {
			b.call(effect, runs[effect.Kind])
		}
	}
	for _, news := range b.post {
		b.reports = append(b.reports, func(tx *commands.Tx) error { return orders.Hear(tx, "bank", news) })
	}
	due := b.reports
	b.post, b.reports = nil, nil
	b.Shuffle(len(due), func(i, j int) { due[i], due[j] = due[j], due[i] })
	for _, report := range due {
		if b.sometimes(3) {
			b.reports = append(b.reports, report)
		} else {
			b.do(report)
		}
	}
	return len(due) > 0
}

// retryLetters is the operator, who tries every dead letter again.
func (b *bank) retryLetters() {
	b.do(func(tx *commands.Tx) error {
		letters := slices.Clone(b.letters)
		for _, id := range b.known["order"] {
			for _, refund := range orders.Orders.Get(tx, id).Refunds {
				letters = append(letters, refund.Letter)
			}
		}
		for _, letter := range letters {
			if commands.IsDeadLetter(tx, letter) {
				require.NoError(b.t, site.Retry(tx, site.RetryDeadLetter{ID: letter}))
			}
		}
		return nil
	})
}

func init() {
	interludes = append(interludes, func(w *world) {
		b := w.bank()
		if len(b.opened) > 0 && w.IntN(3) == 0 {
			b.customer()
		}
		if len(w.known["banked"]) > 0 {
			b.work()
		}
	})
	endings = append(endings, func(w *world) {
		b := w.bank()
		b.calm = true
		for range 3 {
			for busy := true; busy; busy = b.work() {
				b.retryLetters()
			}
			w.After(7 * time.Hour)
		}
	})
}
