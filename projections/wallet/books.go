package wallet

import (
	"time"

	"storyhall/events"
	"storyhall/internal/ledger"
	"storyhall/internal/money"
	"storyhall/internal/settings"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Flow is what went into an account and what came out, both above zero.
type Flow struct {
	In  money.Amount `json:"in,omitempty"`
	Out money.Amount `json:"out,omitempty"`
}

func (f Flow) plus(amount money.Amount) Flow {
	return Flow{f.In + max(amount, 0), f.Out + max(-amount, 0)}
}

// Net returns by how much the account rose.
func (f Flow) Net() money.Amount { return f.In - f.Out }

// Payout is money that the operator sent to somebody.
type Payout struct {
	ID        string       `json:"id"`
	UserID    string       `json:"user_id"`
	From      string       `json:"from"`
	Amount    money.Amount `json:"amount"`
	Reference string       `json:"reference,omitempty"` // stored only in Notes
	Time      time.Time    `json:"time"`
}

// The views of the site's books. Months and days are those of the site's time zone when the money moved.
var (
	// Months holds each month's flows: by family for wallets, gifts and earnings, and otherwise by account.
	Months   = store.NewDocs[map[string]Flow](Projection.Schema, "month")
	MonthIDs = store.NewSets(Projection.Schema, "months")

	Earnings = store.NewDocs[ledger.Earned](Projection.Schema, "earnings")
	Earners  = store.NewSets(Projection.Schema, "earners")
	// EarnedDays holds, by seller/month, what each day's sales and VIP shares brought and its refunds took.
	EarnedDays = store.NewDocs[map[string]Flow](Projection.Schema, "earned-days")
	Payouts    = store.NewDocs[Payout](Projection.Schema, "payout")
	// PayoutIDs holds each user's payouts and, under no user, everybody's.
	PayoutIDs = store.NewSets(Projection.Schema, "payouts")

	siteSettings = store.NewDocs[settings.Settings](Projection.Schema, "settings")
)

func add(flows *map[string]Flow, key string, amount money.Amount) {
	if *flows == nil {
		*flows = map[string]Flow{}
	}
	(*flows)[key] = (*flows)[key].plus(amount)
}

func book(v *projections.View, e *events.Event, d events.Movement) {
	if len(d.Moves()) == 0 {
		return
	}
	day := siteSettings.Get(v, events.Site).OrDefaults().Day(e.Time)
	month := day[:len("2006-01")]
	flows := Months.Edit(v, month)
	if *flows == nil {
		MonthIDs.Add(v, "", month)
	}
	for _, leg := range d.Moves() {
		switch family, owner := ledger.Parse(leg.Account); family {
		case ledger.Earnings:
			if !Earnings.Has(v, owner) {
				Earners.Add(v, "", owner)
			}
			Earnings.Edit(v, owner).Apply(leg, e.Time)
			if _, paidOut := d.(events.PayoutRecorded); !paidOut {
				add(EarnedDays.Edit(v, owner+"/"+month), day, leg.Amount)
			}
			fallthrough
		case ledger.Wallet, ledger.Gift:
			add(flows, string(family), leg.Amount)
		default:
			add(flows, leg.Account, leg.Amount)
		}
	}
}

func init() {
	projections.On(Projection, book)
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.SiteConfigured) {
		siteSettings.Put(v, events.Site, settings.Settings(d))
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.EarningsReleased) {
		Earnings.Edit(v, e.Subject).Hold(d.Hold, -d.Amount)
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.PayoutRecorded) {
		Payouts.Put(v, d.Payout, Payout{ID: d.Payout, UserID: e.Subject, From: d.From, Amount: d.Amount, Time: e.Time})
		Notes.Put(v, d.Payout, d.Reference)
		PayoutIDs.Add(v, e.Subject, d.Payout)
		PayoutIDs.Add(v, "", d.Payout)
	})
}
