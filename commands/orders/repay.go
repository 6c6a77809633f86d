package orders

import (
	"net/http"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"storyhall/commands"
	"storyhall/commands/site"
	"storyhall/commands/wallet"
	"storyhall/events"
	"storyhall/internal/ledger"
	"storyhall/internal/order"
	"storyhall/internal/payment"
	"storyhall/internal/problem"
)

// The call that has a provider pay a refund, which is its subject, and the timer that repeats it while that is pending.
const (
	SendRefund commands.Effect[Call] = "refund.send"
	RefundPoll commands.Timer        = "refund.poll"
)

// The refusals about a refund that is owed.
var (
	ErrRefundOwed     = problem.New(http.StatusConflict, "refund_owed", "A refund can't be dismissed. Retry it, or settle it in another way.")
	ErrRefundNotStuck = problem.New(http.StatusConflict, "refund_not_stuck", "Only a refund that waits in the dead letters can be settled by hand.")
)

// owed returns a refund that has not been paid, and its order.
func owed(tx *commands.Tx, id string) (o order.Order, r order.Refund, isOwed bool) {
	o = Orders.Get(tx, order.Of(id))
	if found := o.Refund(id); found != nil {
		return o, *found, !found.Done
	}
	return o, r, false
}

// Repay sends a refund back the way that its money came.
func Repay(tx *commands.Tx, id string) error {
	switch o, r, isOwed := owed(tx, id); {
	case !isOwed:
	case r.Payment == "":
		tx.Emit(o.ID, events.WalletRefunded{Transfer: wallet.Pay(o.Buyer, r.Amount, min(r.Amount, o.FromGift), ledger.Refunds), Refund: id})
	case r.MadeOutside() || o.Payment(r.Payment).Provider == order.BySandbox:
		Refunded(tx, r.Key(), payment.RefundDone)
	default:
		SendRefund.Request(tx, id, refundCall(tx, o, r))
	}
	return nil
}

func refundCall(tx *commands.Tx, o order.Order, r order.Refund) Call {
	call, settings := about(*o.Payment(r.Payment)), site.Settings(tx)
	call.Key, call.Amount, call.Total, call.Currency, call.Site = r.Key(), r.Amount, o.Total, settings.Currency, settings.PublicURL
	return call
}

// Refunded acts on a provider's word about the refund that it knows by a key.
func Refunded(tx *commands.Tx, key string, state payment.RefundState) {
	id, _, _ := strings.Cut(key, "-")
	o, r, isOwed := owed(tx, id)
	if r.Key() != key || r.Payment == "" || r.By != "" {
		return
	}
	provider := ledger.Provider.Of(o.Payment(r.Payment).Provider)
	switch {
	case state == payment.RefundDone && isOwed:
		tx.Emit(o.ID, events.RefundPaid{Transfer: ledger.Move(r.Amount, ledger.Refunds, provider), Refund: id})
	case state == payment.RefundDeclined && isOwed:
		tx.Emit(o.ID, events.RefundDeclined{Refund: id})
	case state == payment.RefundDeclined:
		tx.Emit(o.ID, events.RefundDeclined{Transfer: ledger.Move(r.Amount, provider, ledger.Refunds), Refund: id})
	}
}

// WatchRefund sets the time to ask again about a refund that its provider has accepted and not yet paid.
func WatchRefund(tx *commands.Tx, key string) {
	id, _, _ := strings.Cut(key, "-")
	if _, r, isOwed := owed(tx, id); isOwed && r.Key() == key {
		RefundPoll.Set(tx, id, tx.Now.Add(min(max(tx.Now.Sub(r.RequestedAt), time.Minute), 6*time.Hour)))
	}
}

// Shelve leaves a declined refund in the dead letters, from where a person can try it again under a new key.
func Shelve(tx *commands.Tx, id string) error {
	if o, r, isOwed := owed(tx, id); isOwed {
		RefundPoll.Cancel(tx, id)
		SendRefund.Shelve(tx, id, refundCall(tx, o, r), "the provider declined the refund")
		dismissLetter(tx, r, "declined")
	}
	return nil
}

// Stuck notes on its order that a refund has become a dead letter. A call that a notification has overtaken is
// dismissed, so that the refund's one letter is the one that can pay it.
func Stuck(tx *commands.Tx, id, letter string) error {
	var call Call
	failed, err := commands.DeadLetter(tx, letter)
	if err == nil {
		err = json.Unmarshal(failed.Payload, &call)
	}
	if err != nil {
		return err
	}
	if o, r, isOwed := owed(tx, id); isOwed && r.Key() == call.Key {
		tx.Emit(o.ID, events.RefundStuck{Refund: id, Letter: letter})
	} else {
		tx.Emit(id, events.EffectDismissed{Effect: letter, Reason: "overtaken"})
	}
	return nil
}

// KeepOwed refuses to dismiss the dead letter of a refund that is still owed.
func KeepOwed(tx *commands.Tx, subject, letter string) error {
	if _, r, isOwed := owed(tx, subject); isOwed && r.Letter == letter {
		return ErrRefundOwed
	}
	return nil
}

// Repaid clears away what waited for a refund that has been paid.
func Repaid(tx *commands.Tx, id string) error {
	_, r, _ := owed(tx, id)
	RefundPoll.Cancel(tx, id)
	dismissLetter(tx, r, "paid")
	return nil
}

func dismissLetter(tx *commands.Tx, r order.Refund, reason string) {
	if commands.IsDeadLetter(tx, r.Letter) {
		tx.Emit(r.ID, events.EffectDismissed{Effect: r.Letter, Reason: reason})
	}
}

// SettleRefund pays a stuck refund in another way than its money came.
type SettleRefund struct {
	ID string `path:"id" json:"-"`
	By string `json:"by" enum:"wallet,hand,provider" doc:"Into the buyer's wallet; by a transfer that the operator has made; or by a dispute or refund at the provider that is booked already"`
}

// Settle decides SettleRefund.
func Settle(tx *commands.Tx, c SettleRefund) error {
	o, r, isOwed := owed(tx, c.ID)
	if !isOwed || !commands.IsDeadLetter(tx, r.Letter) {
		return ErrRefundNotStuck
	}
	to := map[string]string{"wallet": ledger.Wallet.Of(o.Buyer), "hand": ledger.Payouts, "provider": ledger.Losses}[c.By]
	tx.Emit(o.ID, events.RefundPaid{Transfer: ledger.Move(r.Amount, ledger.Refunds, to), Refund: c.ID, By: c.By})
	return nil
}
