package vip

import (
	"time"

	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/commands/identity"
	"storyhall/commands/orders"
	"storyhall/commands/site"
	"storyhall/commands/wallet"
	"storyhall/events"
	"storyhall/internal/ledger"
	"storyhall/internal/money"
	"storyhall/internal/store"
	"storyhall/internal/terms"
)

const (
	creatorsPerPage = 200
	monthLayout     = "2006-01"
	// grace lets the month's last listening reach the log before the month is closed.
	grace = 15 * time.Minute
)

// The timers of the sharing. Their subject is a month, such as 2027-01.
const (
	MonthEnd  commands.Timer = "vip.month_end"
	SharePage commands.Timer = "vip.share_page"
)

// month is what is left to share of one month's income, and the listening that has yet to be paid from it.
type month struct {
	HeardMS int64
	Closed  bool
	Left    money.Amount
}

var (
	months   = store.NewDocs[month](commands.Schema, "vip-month")
	heardMS  = store.NewDocs[int64](commands.Schema, "vip-heard") // by month/creator
	creators = store.NewSets(commands.Schema, "vip-creators")     // by month
	// promised is the part of the VIP account that closed months have yet to hand out, under events.Site.
	promised = store.NewDocs[money.Amount](commands.Schema, "vip-promised")
)

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.ListeningProgressed) {
		if orders.IsMember(s, e.Subject, e.Time) {
			for _, heard := range d.Heard {
				count(s, e.Subject, heard)
			}
		}
	})
	commands.Fold(func(s *commands.State, _ *events.Event, d events.VIPMonthClosed) {
		m := months.Edit(s, d.Month)
		m.Closed, m.Left = true, d.Shared
		*promised.Edit(s, events.Site) += d.Shared
	})
	commands.Fold(func(s *commands.State, _ *events.Event, d events.VIPIncomeShared) {
		m := months.Edit(s, d.Month)
		for _, leg := range d.Legs {
			if leg.Account == ledger.VIP {
				m.Left += leg.Amount
				*promised.Edit(s, events.Site) += leg.Amount
			}
		}
		for _, creator := range d.Creators {
			m.HeardMS -= heardMS.Get(s, d.Month+"/"+creator)
			heardMS.Delete(s, d.Month+"/"+creator)
			creators.Remove(s, d.Month, creator)
		}
	})
}

// count notes what a member heard because they are one: of a VIP album that they neither bought nor work on.
func count(s *commands.State, user string, heard events.Heard) {
	a, in := catalog.Albums.Get(s, heard.Album), heard.Day[:min(len(heard.Day), len(monthLayout))]
	if heard.HeardMS == 0 || a.Terms.Access != terms.VIP || a.Owner == user || months.Get(s, in).Closed ||
		orders.Holding(s, user, heard.Album).Has(heard.Track) {
		return
	}
	months.Edit(s, in).HeardMS += heard.HeardMS
	*heardMS.Edit(s, in+"/"+a.Owner) += heard.HeardMS
	creators.Add(s, in, a.Owner)
}

// AwaitMonthEnd makes sure that this month will be closed.
func AwaitMonthEnd(tx *commands.Tx) {
	now := tx.Now.In(site.Settings(tx).Zone())
	this := now.Format(monthLayout)
	if _, set := MonthEnd.Due(tx, this); !set && !months.Get(tx, this).Closed {
		MonthEnd.Set(tx, this, time.Date(now.Year(), now.Month()+1, 1, 0, 0, 0, 0, now.Location()).Add(grace))
	}
}

// CloseMonth gives the site its part of the VIP income so far, and sets the rest aside for the creators. With nobody
// heard, or more refunded than taken, the account is carried over to the next month.
func CloseMonth(tx *commands.Tx, id string) error {
	d := events.VIPMonthClosed{Month: id}
	income := wallet.Balances.Get(tx, ledger.VIP) - promised.Get(tx, events.Site)
	if income > 0 && months.Get(tx, id).HeardMS > 0 {
		d.Shared = money.Percent(income, orders.Rules(tx).VIPSharePercent)
		d.Transfer = ledger.Move(income-d.Shared, ledger.VIP, ledger.Sales)
	} else if income != 0 {
		AwaitMonthEnd(tx)
	}
	tx.Emit(id, d)
	return nil
}

// NextPage has the sharing go on in the next commit.
func NextPage(tx *commands.Tx, id string) error {
	if months.Get(tx, id).HeardMS > 0 {
		SharePage.Set(tx, id, tx.Now)
	}
	return nil
}

// Share pays the next creators of a month, by the time for which they were heard. The last gets the last fen.
func Share(tx *commands.Tx, id string) error {
	m := months.Get(tx, id)
	d := events.VIPIncomeShared{Month: id, Creators: creators.Range(tx, id, store.Range{Limit: creatorsPerPage})}
	var legs events.Legs
	for _, creator := range d.Creators {
		heard, to := heardMS.Get(tx, id+"/"+creator), ledger.Earnings.Of(creator)
		part := money.Portion(m.Left, heard, m.HeardMS)
		if m.Left, m.HeardMS = m.Left-part, m.HeardMS-heard; !identity.Users.Has(tx, creator) {
			to = ledger.Sales
		}
		legs = append(legs, events.Leg{Account: ledger.VIP, Amount: -part}, events.Leg{Account: to, Amount: part})
	}
	d.Transfer = ledger.Book(legs...)
	tx.Emit(id, d)
	return nil
}
