package signin

import (
	"context"
	"net/http"
	"net/url"

	"github.com/tidwall/gjson"

	"storyhall/events"
)

// WeChatMini takes the code of wx.login in a mini-program.
type WeChatMini struct{ App }

// Identify implements Provider.
func (w WeChatMini) Identify(ctx context.Context, code string, _ Trip) (events.Handle, error) {
	return askWeChat(ctx, w.App, "/sns/jscode2session", "js_code", code)
}

// WeChat is a website's login by QR code or, with Inside, an official account's authorisation inside WeChat.
type WeChat struct {
	App
	Inside bool
}

// Page implements WebProvider. WeChat wants the parameters in this order.
func (w WeChat) Page(_ context.Context, trip Trip) (string, error) {
	path, scope := "/connect/qrconnect", "snsapi_login"
	if w.Inside {
		if path, scope = "/connect/oauth2/authorize", "snsapi_userinfo"; trip.Silent {
			scope = "snsapi_base"
		}
	}
	return w.at("open.weixin.qq.com", path) + "?appid=" + url.QueryEscape(w.ID) + "&redirect_uri=" + url.QueryEscape(trip.ReturnTo) +
		"&response_type=code&scope=" + scope + "&state=" + trip.State + "#wechat_redirect", nil
}

// Identify implements Provider.
func (w WeChat) Identify(ctx context.Context, code string, _ Trip) (events.Handle, error) {
	return askWeChat(ctx, w.App, "/sns/oauth2/access_token", "code", code)
}

func askWeChat(ctx context.Context, app App, path, codeName, code string) (events.Handle, error) {
	const busy, badCode, usedCode, riskyUser, tooOften = -1, 40029, 40163, 40226, 45011
	params := url.Values{"appid": {app.ID}, "secret": {app.Secret}, codeName: {code}, "grant_type": {"authorization_code"}}
	body, err := call(ctx, http.MethodGet, app.at("api.weixin.qq.com", path), params)
	if gjson.Get(body, "errcode").Int() == busy { // the one answer after which the code is known to be unspent
		body, err = call(ctx, http.MethodGet, app.at("api.weixin.qq.com", path), params)
	}
	reply := gjson.Parse(body)
	switch {
	case err != nil:
		return events.Handle{}, err
	case reply.Get("openid").Str == "":
		return events.Handle{}, failure(reply.Get("errcode"), badCode, usedCode, riskyUser, tooOften)
	case reply.Get("is_snapshotuser").Bool(): // a placeholder, not a person
		return events.Handle{}, ErrRefused
	}
	return events.Handle{Realm: app.ID, ID: reply.Get("openid").Str, Union: reply.Get("unionid").Str}, nil
}
