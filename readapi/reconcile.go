package readapi

import (
	"fmt"
	"time"

	"storyhall/internal/access"
	"storyhall/internal/order"
	"storyhall/internal/payment"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/projections/orders"
)

// OnDay chooses a day.
type OnDay struct {
	Day string `query:"day" required:"true" maxLength:"10" example:"2027-01-31" doc:"In the site's time zone"`
}

// Reconciliation is a day's payments, checked against their providers.
type Reconciliation struct {
	Checked  int      `json:"checked"`
	Findings []string `json:"findings"`
}

// ReconcileRoutes serves the check of a day's payments.
func ReconcileRoutes(api *API, providers payment.Providers) {
	Get(api, "GET /admin/audit/payments", "Ask the providers about each payment that was opened or received on a day", access.Administrator,
		func(q *Query, in OnDay) (Reconciliation, error) { return reconcile(q, providers, in.Day) })
}

func reconcile(q *Query, providers payment.Providers, day string) (Reconciliation, error) {
	r, seen := Reconciliation{Findings: []string{}}, map[string]bool{}
	start, err := time.ParseInLocation(time.DateOnly, day, q.Site().Zone())
	if err != nil {
		return r, problem.ErrInvalid.Withf("A day looks like 2027-01-31.")
	}
	part, end := store.Range{After: store.RankTime(start, ""), Limit: 100}, store.RankTime(start.AddDate(0, 0, 1), "")
	for more := true; more; {
		members := orders.PaymentsByTime.Range(q, "", part)
		more = len(members) == part.Limit
		for _, part.After = range members {
			id := store.ID(part.After)
			if part.After >= end {
				return r, nil
			}
			if o := orders.Orders.Get(q, order.Of(id)); !seen[id] && o.Payment(id) != nil && o.Payment(id).Provider != order.BySandbox {
				seen[id], r.Checked = true, r.Checked+1
				if finding := compare(q, providers, o.Order, *o.Payment(id)); finding != "" {
					r.Findings = append(r.Findings, "payment "+id+" "+finding)
				}
			}
		}
	}
	return r, nil
}

func compare(q *Query, providers payment.Providers, o order.Order, p order.Payment) string {
	if providers[p.Provider] == nil {
		return "can't be checked: " + p.Provider + " is not set up"
	}
	news, err := providers[p.Provider].Query(q.Context(), payment.Ref{Payment: p.ID, Handle: p.Session.Open(q).Handle})
	switch {
	case err != nil:
		return "can't be checked: " + err.Error()
	case (news.State == payment.Paid) != (p.State == order.Received):
		return fmt.Sprintf("is %s here, and %s at %s", p.State, news.State, p.Provider)
	case news.State == payment.Paid && (news.Amount != o.Total || news.Currency != q.Site().Currency):
		return fmt.Sprintf("is of %d here, and of %d %s at %s", o.Total, news.Amount, news.Currency, p.Provider)
	}
	return ""
}
