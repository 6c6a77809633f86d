package wechatpay

import (
	"cmp"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"storyhall/events"
	"storyhall/internal/payment"
)

const currency = "CNY"

type object = map[string]any

// Takes implements payment.Provider.
func (*Client) Takes(code string) bool { return code == currency }

// Open implements payment.Provider.
func (c *Client) Open(ctx context.Context, r payment.Request) (s events.PaymentSession, err error) {
	app, scene := c.AppID, cmp.Or(r.Payer.Scene, payment.Native)
	if scene == payment.Mini {
		app, scene = c.MiniAppID, payment.JSAPI
	}
	body := object{
		"appid": app, "mchid": c.Merchant, "out_trade_no": r.Payment, "description": description(r.Title), "notify_url": r.NotifyURL,
		"time_expire": r.Expiry(5*time.Minute, 14*24*time.Hour).Format("2006-01-02T15:04:05-07:00"),
		"amount":      object{"total": r.Amount, "currency": r.Currency},
	}
	switch scene {
	case payment.JSAPI:
		body["payer"] = object{"openid": r.Payer.OpenID}
	case payment.H5:
		body["scene_info"] = object{"payer_client_ip": r.Payer.IP, "h5_info": object{"type": "Wap"}}
	}
	var opened struct {
		PrepayID string `json:"prepay_id"`
		H5URL    string `json:"h5_url"`
		CodeURL  string `json:"code_url"`
	}
	if err := c.call(ctx, http.MethodPost, "/v3/pay/transactions/"+scene, body, &opened); err != nil {
		return s, err
	}
	if s.QR = opened.CodeURL; opened.H5URL != "" {
		s.URL = opened.H5URL + "&redirect_url=" + url.QueryEscape(r.ReturnURL)
	} else if opened.PrepayID != "" {
		stamp, nonce, prepay := strconv.FormatInt(time.Now().Unix(), 10), rand.Text(), "prepay_id="+opened.PrepayID
		s.JSAPI = map[string]string{"appId": app, "timeStamp": stamp, "nonceStr": nonce, "package": prepay, "signType": "RSA"}
		s.JSAPI["paySign"], err = c.sign(app, stamp, nonce, prepay)
	}
	return s, err
}

// description fits a title into 127 bytes of characters of up to three bytes, which is all that WeChat Pay takes.
func description(title string) string {
	title = strings.Map(func(r rune) rune {
		if r > 0xffff {
			return '*'
		}
		return r
	}, title)
	return strings.ToValidUTF8(title[:min(len(title), 127)], "")
}

// transaction is a payment, or a refund of one, as queries and notifications have it.
type transaction struct {
	AppID        string `json:"appid"`
	Merchant     string `json:"mchid"`
	Number       string `json:"out_trade_no"`
	ID           string `json:"transaction_id"`
	State        string `json:"trade_state"`
	RefundNumber string `json:"out_refund_no"`
	RefundState  string `json:"refund_status"`
	Amount       struct {
		Total, Refund int64
		Currency      string
	}
}

func (t transaction) news() payment.News {
	n := payment.News{Payment: t.Number, Reference: t.ID, State: payment.Unpaid, Amount: t.Amount.Total, Currency: cmp.Or(t.Amount.Currency, currency)}
	switch {
	case t.RefundNumber != "":
		n.State, n.Refund = payment.Paid, &payment.RefundNews{Key: t.RefundNumber, State: refundState(t.RefundState), Amount: t.Amount.Refund}
	case t.State == "SUCCESS" || t.State == "REFUND":
		n.State = payment.Paid
	case t.State == "CLOSED" || t.State == "REVOKED":
		n.State = payment.Closed
	}
	return n
}

func refundState(status string) payment.RefundState {
	return cmp.Or(map[string]payment.RefundState{"SUCCESS": payment.RefundDone, "CLOSED": payment.RefundDeclined}[status], payment.RefundPending)
}

const byNumber = "/v3/pay/transactions/out-trade-no/"

// Query implements payment.Provider.
func (c *Client) Query(ctx context.Context, ref payment.Ref) (payment.News, error) {
	var t transaction
	err := c.call(ctx, http.MethodGet, byNumber+ref.Payment+"?mchid="+url.QueryEscape(c.Merchant), nil, &t)
	if failedWith(err, "ORDERNOTEXIST") { // a JSAPI or H5 order may not exist until the buyer has opened it
		return payment.News{Payment: ref.Payment, State: payment.Unpaid}, nil
	}
	return t.news(), err
}

// Close implements payment.Provider.
func (c *Client) Close(ctx context.Context, ref payment.Ref) (payment.News, error) {
	news, err := c.Query(ctx, ref)
	if err != nil || news.State != payment.Unpaid {
		return news, err
	}
	err = c.call(ctx, http.MethodPost, byNumber+ref.Payment+"/close", object{"mchid": c.Merchant}, nil)
	if err == nil || failedWith(err, "ORDERCLOSED") || failedWith(err, "ORDERNOTEXIST") {
		return payment.News{Payment: ref.Payment, State: payment.Closed}, nil
	}
	if news, again := c.Query(ctx, ref); again == nil && news.State != payment.Unpaid {
		return news, nil // the payment won the race
	}
	return news, err
}

// Refund implements payment.Provider.
func (c *Client) Refund(ctx context.Context, r payment.Refund) (payment.RefundState, error) {
	const refunds = "/v3/refund/domestic/refunds"
	var refund struct{ Status string }
	err := c.call(ctx, http.MethodGet, refunds+"/"+r.Key, nil, &refund)
	if f, ok := err.(failure); ok && f.status == http.StatusNotFound { //nolint:errorlint // call does not wrap it
		body := object{"out_trade_no": r.Payment, "out_refund_no": r.Key, "amount": object{"refund": r.Amount, "total": r.Total, "currency": r.Currency}}
		if r.NotifyURL != "" {
			body["notify_url"] = r.NotifyURL
		}
		err = c.call(ctx, http.MethodPost, refunds, body, &refund)
	}
	if err == nil && refund.Status == "ABNORMAL" {
		err = fmt.Errorf("%w: the refund is abnormal; deal with it on the merchant platform, then retry", payment.ErrRefused)
	}
	return refundState(refund.Status), err
}

// Read implements payment.Provider.
func (c *Client) Read(_ context.Context, header http.Header, body []byte) (payment.News, error) {
	var notification struct {
		Resource struct {
			Ciphertext     []byte
			Nonce          string
			AssociatedData string `json:"associated_data"`
		}
	}
	if !c.verify(header, body) || json.Unmarshal(body, &notification) != nil {
		return payment.News{}, payment.ErrForged
	}
	block, err := aes.NewCipher(c.APIKey)
	if err != nil {
		return payment.News{}, err
	}
	resource := notification.Resource
	gcm, err := cipher.NewGCM(block)
	if err != nil || len(resource.Nonce) != gcm.NonceSize() {
		return payment.News{}, payment.ErrForged
	}
	var t transaction
	plain, err := gcm.Open(nil, []byte(resource.Nonce), resource.Ciphertext, []byte(resource.AssociatedData))
	if err != nil || json.Unmarshal(plain, &t) != nil || t.Merchant != c.Merchant || t.RefundNumber == "" && t.AppID != c.AppID && t.AppID != c.MiniAppID {
		return payment.News{}, payment.ErrForged
	}
	return t.news(), nil
}
