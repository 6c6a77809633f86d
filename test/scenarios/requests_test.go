package scenarios_test

import (
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/internal/client"
	"storyhall/test/sitetest"
)

func TestAnIdempotencyKeyGivesTheFirstAnswerAgain(t *testing.T) {
	s := start(t)
	album, _ := s.Publish(paidAlbum)
	ann := s.SignUp("ann")
	key := []string{"Idempotency-Key", "k"}
	gift := M{"user_id": ann.ID, "amount": 1000, "reason": "gift"}

	quote := ann.Quote(album)
	ann.Order(quote, key...).Refused(402, "insufficient_funds") // a refusal is not remembered
	var repeats sync.WaitGroup
	for range 8 {
		repeats.Go(func() { s.Admin.Call("POST /admin/wallet-credits", gift, key...) })
	}
	repeats.Wait()
	require.Equal(t, 1000, ann.Balance())
	s.Admin.Call("POST /admin/wallet-credits", M{"user_id": ann.ID, "amount": 5, "reason": "gift"}, key...).Refused(422, "idempotency_key_reused")

	first := ann.Order(quote, key...).Is(201)
	s.Restart()
	require.Equal(t, first.Body, ann.Order(quote, key...).Is(201).Body)

	s.Advance(24 * time.Hour)
	s.Admin.OK("POST /admin/wallet-credits", gift, key...)
	require.Equal(t, 1000, ann.Balance())
}

func TestAnIdempotencyKeyStoresNoSecret(t *testing.T) {
	s := start(t)
	key := []string{"Idempotency-Key", "k"}
	ann := M{"username": "ann-the-listener", "password": sitetest.Password}
	id := s.Stranger.OK("POST /accounts", ann, key...).ID()
	require.Equal(t, id, s.Stranger.OK("POST /accounts", ann, key...).ID())
	s.Stranger.Call("POST /accounts", M{"username": "bo", "password": sitetest.Password}, key...).Refused(422, "idempotency_key_reused")

	first, second := s.Stranger.OK("POST /sessions", ann, key...).Str("token"), s.Stranger.OK("POST /sessions", ann, key...).Str("token")
	require.NotEqual(t, first, second)
	s.Stranger.Call("POST /sessions", M{"username": "ann-the-listener", "password": "a wrong guess"}, key...).Refused(401, "wrong_credentials")

	log, err := s.Admin.Run("events")
	require.NoError(t, err)
	require.Contains(t, log, "session.started")
	for _, secret := range []string{"ann-the-listener", sitetest.Password, "argon2", first, second} {
		require.NotContains(t, log+s.Output.String(), secret)
	}
}

func TestBadRequestsGetAClearRefusalAndAppendNothing(t *testing.T) {
	s := start(t)
	album := s.Admin.OK("POST /albums", M{"title": "draft"})
	tracks := "POST /albums/" + album.ID() + "/tracks"
	raw := func(text string) client.Body {
		return client.Body{Reader: strings.NewReader(text), Type: "application/json"}
	}

	for _, c := range []struct {
		route  string
		body   any
		status int
		code   string
	}{
		{"POST /accounts", M{"username": "ann", "password": "short"}, 422, "invalid"},
		{"POST /accounts", M{"username": "a b", "password": sitetest.Password}, 422, "invalid"},
		{"POST /accounts", M{"username": "ＡＤＭＩＮ", "password": sitetest.Password}, 409, "username_taken"},
		{"POST /albums", nil, 400, "invalid"},
		{"POST /albums", raw(`{"title":`), 400, "invalid"},
		{"POST /albums", raw(strings.Repeat("[", 100_000)), 400, "invalid"},
		{"POST /albums", M{"title": " "}, 422, "invalid"},
		{"POST /albums", M{"title": strings.Repeat("长", 301)}, 422, "invalid"},
		{"POST /albums", M{"title": "a", "intro": strings.Repeat("x", 2<<20)}, 413, "too_large"},
		{"POST /albums", M{"title": "a", "access": "paid"}, 422, "invalid"},
		{"POST /albums", M{"title": "a", "price": -1}, 422, "invalid"},
		{"POST /albums", M{"title": "a", "price": 1.5}, 422, "invalid"},
		{"POST /albums", M{"title": "a", "prize": 1}, 422, "invalid"},
		{"POST /albums/none/publish", nil, 404, "no_such_album"},
		{tracks, M{}, 422, "invalid"},
		{tracks, client.Form("a.mp3", strings.NewReader("<script>"), nil), 422, "unreadable_audio"},
		{"POST /admin/wallet-credits", M{"user_id": "none", "amount": 1, "reason": "x"}, 404, "no_such_user"},
		{"POST /admin/wallet-credits", M{"user_id": s.Admin.ID, "amount": 0, "reason": "x"}, 422, "invalid"},
		{"POST /quotes", M{"kind": "moon"}, 422, "invalid"},
		{"GET /albums?limit=101", nil, 422, "invalid"},
		{"GET /albums/none", nil, 404, "no_such_album"},
		{"GET /nothing", nil, 404, "not_found"},
		{"DELETE /site", nil, 405, "method_not_allowed"},
	} {
		s.Admin.Call(c.route, c.body).Refused(c.status, c.code)
	}
	s.Admin.Call("POST /albums", M{"title": "a"}, "Sec-Fetch-Site", "cross-site").Refused(403, "cross_origin")
	require.Equal(t, album.Header.Get("Storyhall-Position"), s.Admin.OK("POST /albums/"+album.ID()+"/unpublish", nil).Header.Get("Storyhall-Position"))
}

func TestPaidAudioIsReachedOnlyThroughAFreshLink(t *testing.T) {
	s := start(t)
	_, tracks := s.Publish(paidAlbum, "free", "paid")
	link := func(track string) *url.URL {
		u, err := url.Parse(s.Admin.OK("GET /tracks/"+track+"/playback", nil).Str("url"))
		require.NoError(t, err)
		return u
	}
	free, paid := link(tracks[0]), link(tracks[1])
	if !paid.IsAbs() { // a presigned URL is for GET alone
		require.Equal(t, "32044", s.Stranger.Fetch("HEAD "+paid.String(), "Range", "bytes=0-").Is(206).Header.Get("Content-Length"))
	}

	borrowed := *paid
	borrowed.RawQuery = free.RawQuery
	s.Stranger.Fetch("GET " + borrowed.String()).Is(403)
	key := paid.Path[strings.LastIndex(paid.Path, "/")-26:]
	s.Stranger.Fetch("GET /media/"+key).Refused(403, "link_expired")
	s.Stranger.Fetch("GET /media/public/%2e%2e/"+key).Refused(403, "link_expired")
	s.Stranger.Call("GET /tracks/"+tracks[1]+"/playback", nil).Refused(402, "purchase_required")
	if !paid.IsAbs() { // another server's links expire by its own clock
		s.Advance(2 * time.Hour)
		s.Stranger.Fetch("GET "+paid.String()).Refused(403, "link_expired")
	}
}

func TestTheOpenAPIDocumentHasTheRoutes(t *testing.T) {
	start(t).Stranger.OK("GET /openapi.json", nil).Has(M{
		`paths./api/v1/orders.post.x-access`:                                                 "listener",
		`paths./api/v1/albums/\{id\}/tracks.post.requestBody.content.@keys`:                  `["multipart/form-data"]`,
		`paths./api/v1/albums/\{id\}.get.responses.200.content.application/json.schema.$ref`: "#/components/schemas/Album",
	})
}
