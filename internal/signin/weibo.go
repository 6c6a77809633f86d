package signin

import (
	"context"
	"net/http"

	"github.com/tidwall/gjson"

	"storyhall/events"
)

const weiboHost = "api.weibo.com"

// Weibo is Weibo's login.
type Weibo struct{ App }

// Page implements WebProvider.
func (w Weibo) Page(_ context.Context, trip Trip) (string, error) {
	return w.authorize(weiboHost, "/oauth2/authorize", trip), nil
}

// Identify implements Provider.
func (w Weibo) Identify(ctx context.Context, code string, trip Trip) (events.Handle, error) {
	const badCode, expired, denied = 21325, 21327, 21330
	body, err := call(ctx, http.MethodPost, w.at(weiboHost, "/oauth2/access_token"), w.exchange(code, trip))
	uid := gjson.Get(body, "uid").String()
	if err == nil && uid == "" {
		err = failure(gjson.Get(body, "error_code"), badCode, expired, denied)
	}
	return events.Handle{Realm: w.ID, ID: uid}, err
}
