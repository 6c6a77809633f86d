package readapi

import (
	"net/http"
	"time"

	"storyhall/events"
	"storyhall/internal/ids"
	"storyhall/internal/money"
	"storyhall/internal/order"
	"storyhall/internal/table"
	"storyhall/projections/orders"
)

// sheet is a CSV file of one month or, with none, of all time.
type sheet struct {
	*table.Writer
	from, until time.Time
	currency    string
}

func startSheet(w http.ResponseWriter, q *Query, in InMonth, name string, header ...string) (s sheet, err error) {
	s.currency = q.Site().Currency
	if in.Month != "" {
		s.from, err = in.Start(q)
		s.until, name = s.from.AddDate(0, 1, 0), name+"-"+s.from.Format(MonthLayout)
	}
	if err = q.Outcome(err); err == nil {
		w.Header().Set("Content-Disposition", `attachment; filename="`+name+`.csv"`)
		s.Writer = table.NewWriter(w, header...)
	}
	return s, err
}

func (s sheet) covers(t time.Time) bool {
	return s.until.IsZero() || !t.Before(s.from) && t.Before(s.until)
}

func (s sheet) money(amount money.Amount) table.Number {
	return table.Number(money.Decimal(amount, s.currency))
}

// end breaks off a file that is not whole, so that nobody takes it for that.
func (s sheet) end(err error) error {
	if err != nil || s.Flush() != nil {
		panic(http.ErrAbortHandler)
	}
	return nil
}

func exportOrders(w http.ResponseWriter, q *Query, in InMonth) error {
	s, err := startSheet(w, q, in, "orders",
		"order", "placed_at", "buyer", "seller", "kind", "status", "pay_with", "title", "item", "line", "price", "discount", "paid", "seller_share", "refunded", "currency")
	if err != nil {
		return err
	}
	// An order has the id of its quote, which is a little older.
	zone, first, last := q.Site().Zone(), ids.Before(s.from.AddDate(0, 0, -1)), ids.Before(s.until.AddDate(0, 0, 1))
	for id := range orders.ByBuyer.After(q, "", first) {
		if in.Month != "" && id > last {
			break
		}
		o := orders.Orders.Get(q, id)
		if !s.covers(o.PlacedAt) {
			continue
		}
		status := o.Status()
		for i, line := range o.Lines {
			cost, share := o.Worth([]int{i})
			if !o.Delivered {
				cost, share = 0, 0
			}
			s.Row(id, o.PlacedAt.In(zone), o.Buyer, o.Seller, o.Kind, status, o.PayWith, order.Title(o.Offer), line.Item, line.Title,
				s.money(line.Price), s.money(line.Discount), s.money(cost), s.money(share), o.Delivered && !o.Keeps(i), s.currency)
		}
	}
	return s.end(q.Err())
}

// exportLedger reads the log, as the audit does: the ledger is the record itself, and no view repeats it.
func (c Console) exportLedger(w http.ResponseWriter, q *Query, in InMonth) error {
	s, err := startSheet(w, q, in, "ledger", "event", "time", "type", "subject", "account", "amount", "currency", "note")
	if err != nil {
		return err
	}
	zone := q.Site().Zone()
	write := func(e *events.Event, d events.Movement) {
		var note string
		switch d := d.(type) {
		case events.WalletCredited:
			note = d.Reason.Open(q)
		case events.PayoutRecorded:
			note = d.Reference.Open(q)
		case events.RefundRequested:
			note = d.Reason
		}
		for _, leg := range d.Moves() {
			s.Row(e.Position, e.Time.In(zone), e.Type, e.Subject, leg.Account, s.money(leg.Amount), s.currency, note)
		}
	}
	return s.end(c.Index.Around(q.Context(), s.from, s.until, func(e *events.Event) {
		if d, moves := e.Data.(events.Movement); moves && s.covers(e.Time) {
			write(e, d)
		}
	}))
}
