package signin

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"storyhall/events"
)

const qqHost = "graph.qq.com"

// QQ is QQ Connect.
type QQ struct{ App }

// Page implements WebProvider.
func (q QQ) Page(_ context.Context, trip Trip) (string, error) {
	return q.authorize(qqHost, "/oauth2.0/authorize", trip), nil
}

// Identify implements Provider. The token comes form-encoded; the person, and every error, as JSONP.
func (q QQ) Identify(ctx context.Context, code string, trip Trip) (events.Handle, error) {
	const badCode, usedCode = 100019, 100020
	body, err := call(ctx, http.MethodGet, q.at(qqHost, "/oauth2.0/token"), q.exchange(code, trip))
	if form, _ := url.ParseQuery(body); err == nil && form.Has("access_token") {
		body, err = call(ctx, http.MethodGet, q.at(qqHost, "/oauth2.0/me"), url.Values{"access_token": form["access_token"]})
	}
	reply := gjson.Parse(body[max(0, strings.IndexByte(body, '{')):])
	switch {
	case err != nil:
		return events.Handle{}, err
	case reply.Get("openid").Str == "":
		return events.Handle{}, failure(reply.Get("error"), badCode, usedCode)
	case reply.Get("client_id").String() != q.ID:
		return events.Handle{}, ErrRefused
	}
	return events.Handle{Realm: q.ID, ID: reply.Get("openid").Str}, nil
}
