package sagas

import (
	"context"
	"errors"
	"fmt"

	"storyhall/commands"
	"storyhall/commands/identity"
	"storyhall/commands/notices"
	"storyhall/commands/orders"
	"storyhall/commands/site"
	"storyhall/events"
	"storyhall/internal/mail"
	"storyhall/internal/notice"
	"storyhall/internal/order"
)

// Notices about money: receipts, refunds, credits and payouts.
func init() {
	after[events.OrderCompleted](func(tx *commands.Tx, id string) error {
		o := orders.Orders.Get(tx, id)
		if !o.InOneCommit() {
			notices.Send(tx, o.Buyer, o.Receipt(), order.Path(id), order.Title(o.Offer), o.Total)
		} else if identity.HasEmail(tx, o.Buyer) { // the inbox shows the order itself, which spares a busy shop an event
			notices.Mail(tx, o.Buyer, o.Receipt(), order.Path(id), order.Title(o.Offer), o.Total)
		}
		return nil
	})
	refunded := func(tx *commands.Tx, id, refund string) error {
		if o := orders.Orders.Get(tx, id); refund != "" {
			notices.Send(tx, o.Buyer, notice.Refunded, order.Path(id), order.Title(o.Offer), o.Refund(refund).Amount)
		}
		return nil
	}
	on(func(tx *commands.Tx, id string, d events.RefundPaid) error { return refunded(tx, id, d.Refund) })
	on(func(tx *commands.Tx, id string, d events.WalletRefunded) error { return refunded(tx, id, d.Refund) })
	on(func(tx *commands.Tx, user string, d events.WalletCredited) error {
		notices.Send(tx, user, notice.Credited, "/me/wallet", d.Legs[1].Amount, d.Reason)
		return nil
	})
	on(func(tx *commands.Tx, user string, d events.PayoutRecorded) error {
		notices.Send(tx, user, notice.PaidOut, "", d.Amount)
		return nil
	})
}

// HandleMail has effects send notices by e-mail. With no sender they go to the inbox alone.
func HandleMail(e *Effects, sender *mail.Sender) {
	Handle(e, notices.SendMail, Policy{Parallel: 4}, func(ctx context.Context, job Job[events.NoticeSent]) (Report, error) {
		if sender == nil {
			return nil, nil
		}
		letter, err := commands.Ask(e.Writer, func(tx *commands.Tx) (mail.Letter, error) { return letterOf(tx, job), nil })
		if err != nil || letter.To == "" {
			return nil, err
		}
		if err = sender.Send(ctx, letter); errors.Is(err, mail.ErrRejected) {
			return nil, nil // a mailbox that is gone is nothing for the operator to mend, and the inbox has the notice
		}
		return nil, err
	})
}

func letterOf(tx *commands.Tx, job Job[events.NoticeSent]) mail.Letter {
	to, settings, n := identity.ContactOf(tx, job.Subject), site.Settings(tx), job.Payload
	text := notice.Kind(n.Kind).Text(tx, n.Args, to.Language, settings)
	letter := mail.Letter{To: to.Email, Subject: fmt.Sprintf("[%s] %.120s", settings.Name, text), Body: text + "\n", ID: job.Key}
	if settings.PublicURL != "" {
		letter.Body += "\n" + settings.PublicURL + n.Link + "\n"
	}
	return letter
}
