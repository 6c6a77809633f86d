package app

import (
	"cmp"
	"errors"
	"strings"

	"storyhall/commands/identity"
	"storyhall/internal/aliyun"
	"storyhall/internal/person"
	"storyhall/internal/signin"
	"storyhall/readapi"
)

// WayFlags open more ways in.
type WayFlags struct {
	LoginWeChat     appKey `name:"login-wechat" placeholder:"ID:SECRET" help:"An official account, for logins and payments inside WeChat. Prefer the variables to these flags."`
	LoginWeChatWeb  appKey `name:"login-wechat-web" placeholder:"ID:SECRET" help:"A WeChat website app, for logins by QR code."`
	LoginWeChatMini appKey `name:"login-wechat-mini" placeholder:"ID:SECRET" help:"A WeChat mini-program."`
	LoginQQ         appKey `name:"login-qq" placeholder:"ID:SECRET" help:"A QQ Connect app."`
	LoginWeibo      appKey `name:"login-weibo" placeholder:"ID:SECRET" help:"A Weibo app."`
	LoginOIDC       appKey `name:"login-oidc" placeholder:"ID:SECRET" help:"A client of an OpenID Connect provider."`
	OIDCIssuer      string `name:"oidc-issuer" placeholder:"URL" help:"That provider's issuer."`
	OIDCName        string `name:"oidc-name" default:"OpenID" help:"What the login page calls it."`

	AliyunSMS    appKey   `name:"aliyun-sms" placeholder:"ID:SECRET" help:"An Aliyun access key, for codes by SMS."`
	SMSSign      string   `name:"sms-sign" placeholder:"NAME" help:"The approved signature."`
	SMSTemplate  string   `name:"sms-template" placeholder:"CODE" help:"The approved template, whose one variable is named code."`
	SMSCountries []string `name:"sms-countries" default:"86" help:"The calling codes to which messages are sent."`

	LoginGateway string `placeholder:"URL" help:"Stands in for the hosts of WeChat, QQ, Weibo and Aliyun, as in tests."`
}

// appKey is an id and its secret, with a colon between.
type appKey string

func (k appKey) split() (id, secret string) {
	id, secret, _ = strings.Cut(string(k), ":")
	return id, secret
}

// Validate is called by kong.
func (k appKey) Validate() error {
	if id, secret := k.split(); k != "" && (id == "" || secret == "") {
		return errors.New("give the id, a colon and the secret")
	}
	return nil
}

// openWays gives the accounts the ways in that the flags ask for.
func (s *site) openWays() (readapi.Entrance, error) {
	switch {
	case s.AliyunSMS != "" && (s.SMSSign == "" || s.SMSTemplate == ""):
		return readapi.Entrance{}, errors.New("--aliyun-sms needs --sms-sign and --sms-template")
	case (s.LoginOIDC == "") != (s.OIDCIssuer == ""):
		return readapi.Entrance{}, errors.New("--login-oidc and --oidc-issuer go together")
	}
	entrance := readapi.Entrance{Ways: []string{person.Password}}
	codes := identity.Codes{Mail: s.mail, Countries: s.SMSCountries, Limits: s.accounts.Limits}
	if s.mail != nil {
		entrance.Ways = append(entrance.Ways, person.Email)
	}
	if id, secret := s.AliyunSMS.split(); id != "" {
		codes.SMS = &aliyun.SMS{Endpoint: cmp.Or(s.LoginGateway, aliyun.Endpoint), KeyID: id, Secret: secret, SignName: s.SMSSign, Template: s.SMSTemplate}
		entrance.Ways = append(entrance.Ways, person.Phone)
		s.trial("sms", trySMS(codes.SMS))
	}
	s.accounts.Ways = map[string]identity.Way{
		person.Password: identity.Passwords{Hasher: s.accounts.Hasher, Limits: s.accounts.Limits},
		identity.ByCode: codes.Open(),
	}

	app := func(key appKey) signin.App {
		id, secret := key.split()
		return signin.App{ID: id, Secret: secret, Gateway: s.LoginGateway}
	}
	offer := func(way string, key appKey, provider signin.Provider) {
		if key != "" {
			s.accounts.Ways[way], entrance.Ways = identity.Through(way, provider), append(entrance.Ways, way)
			s.trial("login_"+way, tryLogin(provider))
		}
	}
	offer(person.WeChat, s.LoginWeChat, signin.WeChat{App: app(s.LoginWeChat), Inside: true})
	offer(person.WeChatWeb, s.LoginWeChatWeb, signin.WeChat{App: app(s.LoginWeChatWeb)})
	offer(person.WeChatMini, s.LoginWeChatMini, signin.WeChatMini{App: app(s.LoginWeChatMini)})
	offer(person.QQ, s.LoginQQ, signin.QQ{App: app(s.LoginQQ)})
	offer(person.Weibo, s.LoginWeibo, signin.Weibo{App: app(s.LoginWeibo)})
	offer(person.OIDC, s.LoginOIDC, &signin.OIDC{App: app(s.LoginOIDC), Issuer: s.OIDCIssuer})
	if s.LoginOIDC != "" {
		entrance.OIDCName = s.OIDCName
	}
	return entrance, nil
}
