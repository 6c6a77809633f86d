package sagas

import (
	"storyhall/commands"
	"storyhall/commands/notices"
	"storyhall/commands/orders"
	"storyhall/commands/vip"
	"storyhall/events"
	"storyhall/internal/notice"
)

// VIP: remind a member before their time ends, and share each month's income by what members heard.
func init() {
	on(func(tx *commands.Tx, _ string, d events.VIPExtended) error {
		vip.AwaitMonthEnd(tx)
		return vip.PlanReminder(tx, d.User)
	})
	on(func(tx *commands.Tx, _ string, d events.VIPShortened) error { return vip.PlanReminder(tx, d.User) })
	onTimer(vip.Reminder, func(tx *commands.Tx, user string) error {
		if orders.IsMember(tx, user, tx.Now) {
			notices.Send(tx, user, notice.VIPEnding, "/vip", orders.Memberships.Get(tx, user).Until)
		}
		return nil
	})

	after[events.ListeningProgressed](func(tx *commands.Tx, user string) error {
		if orders.IsMember(tx, user, tx.Now) {
			vip.AwaitMonthEnd(tx)
		}
		return nil
	})
	onTimer(vip.MonthEnd, vip.CloseMonth)
	after[events.VIPMonthClosed](vip.NextPage)
	onTimer(vip.SharePage, vip.Share)
	after[events.VIPIncomeShared](vip.NextPage)
}
