package stripepay

import (
	"context"

	"github.com/stripe/stripe-go/v85"
)

// Check implements payment.Checker.
func (c *Client) Check(ctx context.Context) error {
	for _, err := range c.api.V1Refunds.List(ctx, &stripe.RefundListParams{ListParams: stripe.ListParams{Limit: new(int64(1))}}).All(ctx) {
		return plain(err)
	}
	return nil
}
