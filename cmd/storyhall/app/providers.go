package app

import (
	"cmp"
	"crypto/rsa"
	"errors"
	"fmt"
	"os"

	"storyhall/internal/payment"
	"storyhall/internal/stripepay"
	"storyhall/internal/wechatpay"
)

// ProviderFlags connect a site to payment providers.
type ProviderFlags struct {
	PayMerchant   string            `name:"wechat-pay-merchant" placeholder:"ID" help:"The WeChat Pay merchant."`
	PayApp        string            `name:"wechat-pay-app" placeholder:"ID" help:"The app bound to it; by default that of --login-wechat, or else of --login-wechat-mini."`
	PaySerial     string            `name:"wechat-pay-serial" placeholder:"HEX" help:"The serial number of the merchant's certificate."`
	PayKey        string            `name:"wechat-pay-key" placeholder:"FILE" help:"The merchant's private key, apiclient_key.pem."`
	PaySecret     string            `name:"wechat-pay-secret" placeholder:"KEY" help:"The APIv3 key. Prefer the variable to the flag."`
	PayPublicKeys map[string]string `name:"wechat-pay-public-key" placeholder:"ID=FILE" help:"WeChat Pay's public key, or a platform certificate by its serial number. May be repeated."`
	PayURL        string            `name:"wechat-pay-url" default:"https://api.mch.weixin.qq.com" help:"Where its API is."`

	StripeKey           string `placeholder:"KEY" help:"Stripe's secret key. Prefer the variable to the flag."`
	StripeWebhookSecret string `placeholder:"SECRET" help:"The signing secret of the site's webhook endpoint."`
	StripeURL           string `name:"stripe-url" default:"https://api.stripe.com" help:"Where its API is."`
}

func (s *site) openProviders() (err error) {
	s.shop.Providers = payment.Providers{}
	if s.Demo && s.PayMerchant+s.StripeKey != "" {
		return errors.New("a demo takes no real money: leave out the flags of WeChat Pay and Stripe")
	}
	if (s.StripeKey == "") != (s.StripeWebhookSecret == "") {
		return errors.New("--stripe-key and --stripe-webhook-secret go together")
	} else if s.StripeKey != "" {
		s.shop.Providers[payment.Stripe] = stripepay.New(s.StripeURL, s.StripeKey, s.StripeWebhookSecret)
	}
	if s.PayMerchant == "" {
		return nil
	}
	loginApp, _ := s.LoginWeChat.split()
	miniApp, _ := s.LoginWeChatMini.split()
	app := cmp.Or(s.PayApp, loginApp, miniApp)
	c := &wechatpay.Client{
		URL: s.PayURL, AppID: app, MiniAppID: cmp.Or(miniApp, app), Merchant: s.PayMerchant, Serial: s.PaySerial,
		APIKey: []byte(s.PaySecret), Theirs: map[string]*rsa.PublicKey{},
	}
	if c.AppID == "" || c.Serial == "" || len(c.APIKey) != 32 || len(s.PayPublicKeys) == 0 {
		return errors.New("WeChat Pay also needs --wechat-pay-app, -serial, -key, -public-key, and a -secret of 32 bytes")
	}
	c.Key, err = readKey[*rsa.PrivateKey](s.PayKey)
	for id, file := range s.PayPublicKeys {
		if err == nil {
			c.Theirs[id], err = readKey[*rsa.PublicKey](file)
		}
	}
	s.shop.Providers[payment.WeChat], s.shop.WeChatApps = c, map[string]string{payment.JSAPI: c.AppID, payment.Mini: c.MiniAppID}
	return err
}

func readKey[K *rsa.PrivateKey | *rsa.PublicKey](file string) (key K, _ error) {
	text, err := os.ReadFile(file)
	if err == nil {
		key, err = wechatpay.ParseKey[K](text)
	}
	if err != nil {
		return nil, fmt.Errorf("the WeChat Pay key %q: %w", file, err)
	}
	return key, nil
}
