package readapi

import (
	"cmp"
	"time"

	"storyhall/internal/access"
	"storyhall/internal/ledger"
	"storyhall/internal/money"
	"storyhall/internal/problem"
	"storyhall/projections/wallet"
)

// MonthLayout is how a month is spelled.
const MonthLayout = "2006-01"

// BookRoutes serves the queries about earnings and the site's books.
func BookRoutes(api *API) {
	Get(api, "GET /me/earnings", "What I have earned, by day", access.Listener, MyEarnings)
	Get(api, "GET /me/payouts", "What I have been paid", access.Listener, MyPayouts)
	Get(api, "GET /admin/earnings", "What each seller is owed", access.Administrator, Earners)
	Get(api, "GET /admin/payouts", "Payouts, newest first", access.Administrator, Payouts)
	Get(api, "GET /admin/statement", "The site's statement for a month", access.Administrator, MonthlyStatement)
	Stream(api, "GET /admin/orders.csv", "Orders, a row for each line", access.Administrator, "text/csv; charset=utf-8", exportOrders)
}

func init() {
	Download("earnings", func(q *Query) (any, error) { return owedTo(q, q.Actor.ID), nil })
	DownloadList("payouts", MyPayouts)
}

// InMonth chooses a month.
type InMonth struct {
	Month string `query:"month" maxLength:"7" example:"2027-01" doc:"In the site's time zone"`
}

// Start returns when the month, or else this one, begins.
func (in InMonth) Start(q *Query) (time.Time, error) {
	zone := q.Site().Zone()
	start, err := time.ParseInLocation(MonthLayout, cmp.Or(in.Month, q.Now.In(zone).Format(MonthLayout)), zone)
	if err != nil {
		return start, problem.ErrInvalid.Withf("A month looks like 2027-01.")
	}
	return start, nil
}

// Owed is what the site owes a seller.
type Owed struct {
	Balance money.Amount `json:"balance" doc:"Below zero if refunds came after a payout"`
	Payable money.Amount `json:"payable" doc:"The part whose refund window or show is over"`
}

func owedTo(q *Query, seller string) Owed {
	earned := wallet.Earnings.Get(q, seller)
	return Owed{earned.Balance, earned.Payable(q.Site().Day(q.Now))}
}

// Earnings is what a seller is owed now, and one month of what they earned.
type Earnings struct {
	Owed
	Month string      `json:"month"`
	Days  []EarnedDay `json:"days"`
}

// EarnedDay is one day of a seller's earnings.
type EarnedDay struct {
	Day      string       `json:"day"`
	Earned   money.Amount `json:"earned"`
	Refunded money.Amount `json:"refunded"`
}

// MyEarnings returns the caller's earnings.
func MyEarnings(q *Query, in InMonth) (Earnings, error) {
	start, err := in.Start(q)
	e := Earnings{Owed: owedTo(q, q.Actor.ID), Month: start.Format(MonthLayout)}
	flows := wallet.EarnedDays.Get(q, q.Actor.ID+"/"+e.Month)
	for day := start.Add(12 * time.Hour); day.Month() == start.Month(); day = day.AddDate(0, 0, 1) {
		name := day.Format(time.DateOnly)
		e.Days = append(e.Days, EarnedDay{name, flows[name].In, flows[name].Out})
	}
	return e, err
}

// Earner is a seller and what they are owed.
type Earner struct {
	Person
	Owed
}

// Earners lists everybody who has earned anything.
func Earners(q *Query, p Paging) (List[Earner], error) {
	return list(q, wallet.Earners, "", Ascending, p, func(id string) (Earner, bool) { return Earner{PersonOf(q.Reader, id), owedTo(q, id)}, true }), nil
}

// MyPayouts lists the payouts to the caller.
func MyPayouts(q *Query, p Paging) (List[wallet.Payout], error) {
	return payoutsTo(q, q.Actor.ID, p), nil
}

// Payouts lists all payouts.
func Payouts(q *Query, p Paging) (List[wallet.Payout], error) {
	return payoutsTo(q, "", p), nil
}

func payoutsTo(q *Query, user string, p Paging) List[wallet.Payout] {
	return list(q, wallet.PayoutIDs, user, Descending, p, func(id string) (wallet.Payout, bool) {
		payout, found := wallet.Payouts.Find(q, id)
		payout.Reference = wallet.Notes.Get(q, id).Open(q)
		return payout, found
	})
}

// Statement is a month of the site's books.
type Statement struct {
	Month string `json:"month"`
	// What happened in the month.
	CashTaken    money.Amount `json:"cash_taken" doc:"Through providers, before their fees"`
	CashReturned money.Amount `json:"cash_returned" doc:"Through providers"`
	Refunds      money.Amount `json:"refunds" doc:"Asked for, to wallets and providers alike"`
	SiteShare    money.Amount `json:"site_share"`
	GivenAway    money.Amount `json:"given_away"`
	Losses       money.Amount `json:"losses"`
	PaidOut      money.Amount `json:"paid_out"`
	// What stood at its end.
	Wallets      money.Amount `json:"wallets" doc:"Paid in and not spent"`
	Gifts        money.Amount `json:"gifts" doc:"Given and not spent"`
	CreatorsOwed money.Amount `json:"creators_owed"`
	VIPUnshared  money.Amount `json:"vip_unshared"`
	RefundsOwed  money.Amount `json:"refunds_owed"`
	Unmatched    money.Amount `json:"unmatched"`
}

// MonthlyStatement returns the site's statement.
func MonthlyStatement(q *Query, in InMonth) (Statement, error) {
	start, err := in.Start(q)
	s, closing := Statement{Month: start.Format(MonthLayout)}, map[string]money.Amount{}
	for month := range wallet.MonthIDs.All(q, "") {
		for account, flow := range wallet.Months.Get(q, month) {
			if month <= s.Month {
				closing[account] += flow.Net()
			}
		}
	}
	flows := wallet.Months.Get(q, s.Month)
	for account, flow := range flows {
		if family, _ := ledger.Parse(account); family == ledger.Provider {
			s.CashTaken, s.CashReturned = s.CashTaken+flow.Out, s.CashReturned+flow.In
		}
	}
	s.Refunds, s.SiteShare, s.PaidOut = flows[ledger.Refunds].In, flows[ledger.Sales].Net(), flows[ledger.Payouts].Net()
	s.GivenAway, s.Losses = -flows[ledger.Credits].Net(), -flows[ledger.Losses].Net()
	s.Wallets, s.Gifts, s.CreatorsOwed = closing[string(ledger.Wallet)], closing[string(ledger.Gift)], closing[string(ledger.Earnings)]
	s.VIPUnshared, s.RefundsOwed, s.Unmatched = closing[ledger.VIP], closing[ledger.Refunds], closing[ledger.Unmatched]
	return s, err
}
