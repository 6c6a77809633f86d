package orders

import (
	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/store"
)

// A page of a mass refund ends at this many orders or lines, so that other commands share its commit.
const (
	ordersPerPage = 50
	linesPerPage  = 500
)

// MassRefundPage runs the next page of a mass refund.
const MassRefundPage commands.Timer = "mass_refund.page"

type massRefund struct{ Reason, After string }

var massRefunds = store.NewDocs[massRefund](commands.Schema, "mass-refund") // while they run

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.MassRefundStarted) {
		massRefunds.Put(s, e.Subject, massRefund{Reason: d.Reason})
	})
	commands.Fold(func(s *commands.State, e *events.Event, d events.MassRefundAdvanced) {
		if massRefunds.Edit(s, e.Subject).After = d.After; d.Finished {
			massRefunds.Delete(s, e.Subject)
		}
	})
}

// RefundAll refunds every order of a thing, and closes the unpaid ones, a page to a commit. The thing's kind must
// refuse to admit and deliver it from now on.
func RefundAll(tx *commands.Tx, thing, reason string) {
	if !massRefunds.Has(tx, thing) {
		tx.Emit(thing, events.MassRefundStarted{Reason: reason})
	}
}

// NextPage has a mass refund go on in the next commit.
func NextPage(tx *commands.Tx, thing string) error {
	if massRefunds.Has(tx, thing) {
		MassRefundPage.Set(tx, thing, tx.Now)
	}
	return nil
}

// RefundPage refunds the next orders of a thing.
func RefundPage(tx *commands.Tx, thing string) error {
	m := massRefunds.Get(tx, thing)
	ids := ByThing.Range(tx, thing, store.Range{After: m.After, Limit: ordersPerPage})
	page, lines := events.MassRefundAdvanced{After: m.After, Finished: len(ids) < ordersPerPage}, 0
	for _, id := range ids {
		o := Orders.Get(tx, id)
		kept := o.Kept()
		if used := kinds[o.Kind].Used; used != nil && used(tx, o) {
			kept = kept[:0]
		}
		if lines > 0 && lines+len(kept) > linesPerPage {
			page.Finished = false
			break
		}
		Close(tx, id, m.Reason)
		Refund(tx, id, kept, m.Reason)
		page.After, page.Refunded, lines = id, page.Refunded+min(len(kept), 1), lines+len(kept)
	}
	tx.Emit(thing, page)
	return nil
}
