package schedule

import "slices"

// paced are the timers that only set the pace of some work.
var paced = []string{
	"announcement", "bulk-edit", "catalog.sweep", "mass_refund.page", "payment.poll", "refund.poll", "review.poll", "vip.share_page",
}

// Movable reports whether an operator may move a kind of timer, or fire it now. The others keep a time that somebody
// was promised, such as an order's deadline or a month's end, and move with their entity alone.
func Movable(timer string) bool { return slices.Contains(paced, timer) }
