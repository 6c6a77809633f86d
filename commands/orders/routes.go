package orders

import (
	"io"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"storyhall/commands"
	"storyhall/internal/order"
	"storyhall/internal/payment"
	"storyhall/internal/problem"
)

// mostNotificationBytes is twice the largest that a provider documents.
const mostNotificationBytes = 2 << 20

// mostOrderBytes has room for the quote of the largest bundle.
const mostOrderBytes = 1 << 20

// PlaceOrder buys what a quote offers.
type PlaceOrder struct {
	Quote string `json:"quote" maxLength:"900000"`
	Paying
}

// PayOrder makes a new attempt to pay.
type PayOrder struct {
	OneOrder
	Paying
}

// Routes serves the area's commands.
func (s Shop) Routes(api *commands.API) {
	commands.Handle(api, "POST /quotes", "Ask what something costs", commands.Listener, s.Quote, commands.Secret)
	commands.Prepare(api, "POST /orders", "Place an order", commands.Listener, s.prepareOrder, commands.Creates,
		func(r *commands.Route) { r.MaxBodyBytes = mostOrderBytes })
	commands.Prepare(api, "POST /orders/{id}/payments", "Try again to pay, or in another way", Mine, s.preparePayment)
	commands.Handle(api, "POST /orders/{id}/cancel", "Cancel an unpaid order", Mine, GiveUp)
	commands.Handle(api, "POST /orders/{id}/refund", "Refund an order, or some of its lines", Mine, AskRefund)
	commands.Handle(api, "POST /me/redemptions", "Use a gift code", commands.Listener, Redeem, commands.Creates)
	if s.Sandbox {
		commands.Handle(api, "POST /sandbox/orders/{id}/pay", "Have the sandbox report a payment", Mine, PayInSandbox)
	}
	commands.Prepare(api, "POST /payments/{provider}/notifications", "A provider's signed notification", commands.Anyone, s.prepareNews,
		commands.Takes("application/json", &huma.Schema{Type: huma.TypeObject}))

	admin := commands.Administrator
	commands.Perform(api, "PUT /admin/shop", "Change the rules about money", admin, Configure)
	commands.Handle(api, "POST /admin/coupons", "Make a coupon or a timed discount", admin, IssueCoupon, commands.Creates)
	commands.Perform(api, "DELETE /admin/coupons/{id}", "Withdraw a coupon", admin, WithdrawCoupon)
	commands.Handle(api, "POST /admin/grants", "Give somebody something", admin, Grant, commands.Creates)
	commands.Prepare(api, "POST /admin/grant-files", "Give the wish in the parameter wish to each user in a CSV file", admin, grantFile,
		commands.Takes("text/csv", &huma.Schema{Type: huma.TypeString}))
	commands.Handle(api, "POST /admin/gift-codes", "Make one-use codes", admin, Issue, commands.Creates, commands.Secret)
	commands.Perform(api, "DELETE /admin/gift-codes/{id}", "Withdraw a batch of codes", admin, WithdrawCodes)
	commands.Perform(api, "POST /admin/refunds/{id}/settle", "Settle a stuck refund in another way", admin, Settle)
	commands.Perform(api, "POST /admin/unmatched-payments/{id}/resolve", "Resolve an unmatched payment", admin, Resolve)
	commands.Perform(api, "POST /albums/{id}/refunds", "Refund every buyer of an album that was taken down", commands.Moderator, RefundBuyers)
}

func (s Shop) prepareOrder(r *commands.Request, c PlaceOrder) (commands.Decision[order.Summary], error) {
	return s.Order(r.Keyring, c.Quote, c.Method(r))
}

func (s Shop) preparePayment(r *commands.Request, c PayOrder) (commands.Decision[order.Summary], error) {
	m := c.Method(r)
	return func(tx *commands.Tx) (order.Summary, error) { return s.Pay(tx, c.ID, m) }, nil
}

type notification struct {
	Provider string `path:"provider" json:"-"`
}

func (s Shop) prepareNews(r *commands.Request, c notification) (commands.Decision[commands.Done], error) {
	provider := s.Providers[c.Provider]
	if provider == nil {
		return nil, problem.ErrNotFound
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, r.HTTP.Body, mostNotificationBytes))
	if err != nil {
		return nil, problem.ErrTooLarge
	}
	var news payment.News
	if news, err = provider.Read(r.Context(), r.HTTP.Header, body); err != nil {
		return nil, err
	}
	return func(tx *commands.Tx) (commands.Done, error) { return commands.Done{}, Hear(tx, c.Provider, news) }, nil
}
