package wechatpay

import (
	"context"
	"time"

	"storyhall/internal/ids"
	"storyhall/internal/payment"
)

// Check implements payment.Checker. WeChat Pay says that an order does not exist only to a merchant whose signature holds.
func (c *Client) Check(ctx context.Context) error {
	_, err := c.Query(ctx, payment.Ref{Payment: ids.New(time.Now())})
	return err
}
