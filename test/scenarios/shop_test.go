package scenarios_test

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/test/sitetest"
)

type M = sitetest.M

func start(t *testing.T, flags ...string) *sitetest.Site {
	t.Parallel()
	return sitetest.Start(t, flags...)
}

var paidAlbum = M{"title": "三国演义", "access": "paid", "price": 1000, "free_tracks": 1}

func TestBuyingAnAlbumUnlocksItsTracks(t *testing.T) {
	s := start(t)
	album, tracks := s.Publish(paidAlbum, "one", "two")
	ann := s.SignUp("ann").Credit(1500)
	locks := "GET /albums/" + album + "/tracks"

	ann.OK(locks, nil).Has(M{"items.#.locked": "[false,true]", "items.1.duration_ms": 2000})
	ann.Call("GET /tracks/"+tracks[1]+"/playback", nil).Refused(402, "purchase_required")
	order := ann.Buy(album).Has(M{"total": 1000}).ID()

	require.Equal(t, 500, ann.Balance())
	ann.OK(locks, nil).Has(M{"items.#.locked": "[false,false]"})
	s.Stranger.OK(locks, nil).Has(M{"items.#.locked": "[false,true]"})
	ann.OK("GET /me/library", nil).Has(M{"items.0.id": album, "items.0.statistics.purchases": 1})
	ann.OK("GET /me/orders", nil).Has(M{"items.0.id": order, "items.0.status": "completed"})
	s.SignUp("bo").Call("GET /orders/"+order, nil).Refused(404, "no_such_order")

	url := ann.OK("GET /tracks/"+tracks[1]+"/playback", nil).Has(M{"preview": false}).Str("url")
	require.Equal(t, sitetest.Tone(2*time.Second), s.Stranger.Fetch("GET "+url).Is(200).Body)
	require.Equal(t, "RI", string(s.Stranger.Fetch("GET "+url, "Range", "bytes=0-1").Is(206).Body))
}

func TestOnlyAFreshQuoteOfOnesOwnIsTaken(t *testing.T) {
	s := start(t)
	album, _ := s.Publish(paidAlbum)
	ann, bo := s.SignUp("ann").Credit(5000), s.SignUp("bo").Credit(999)
	quote, second := ann.Quote(album), ann.Quote(album)

	ann.Order(strings.Replace(quote, "J", "K", 1)).Refused(422, "invalid_quote")
	ann.Order("").Refused(422, "invalid_quote")
	bo.Order(quote).Refused(422, "invalid_quote")
	bo.Order(bo.Quote(album)).Refused(402, "insufficient_funds")
	ann.Order(quote).Is(201)
	ann.Order(quote).Refused(409, "quote_used")
	ann.Order(second).Refused(409, "already_owned")

	stale := bo.Credit(1).Quote(album)
	s.Advance(5 * time.Minute)
	bo.Order(stale).Refused(422, "quote_expired")
	require.Equal(t, []int{4000, 1000}, []int{ann.Balance(), bo.Balance()})
}

func TestARefusedDeliveryReturnsTheMoney(t *testing.T) {
	s, _, ann, whole := withWeChat(t)
	serial, tracks := s.Publish(M{"title": "评书", "access": "paid", "sold_as": "track", "price": 25}, "1")
	ann.Credit(1000)
	quotes := []string{ann.OK("POST /quotes", whole).Str("quote"), ann.OK("POST /quotes", M{"kind": "tracks", "track_id": tracks[0]}).Str("quote")}
	for _, album := range []string{whole["album_id"].(string), serial} {
		s.Admin.OK("POST /albums/"+album+"/takedown", M{"reason": "pirated"})
	}

	ann.Call("POST /orders", M{"quote": quotes[0], "pay_with": "wechat"}).Refused(409, "not_for_sale")
	for _, quote := range quotes {
		order := ann.Order(quote).Is(201).Has(M{"status": "cancelled", "reason": "not_for_sale"}).ID()
		require.Equal(t, []string{"order.placed", "wallet.debited", "delivery.refused", "wallet.refunded", "order.cancelled"},
			ann.OK("GET /orders/"+order, nil).Strings("history.#.type"))
		require.Equal(t, 1000, ann.Balance())
	}
}

func TestRacingOrdersNeverOverdrawAWallet(t *testing.T) {
	s := start(t)
	ann := s.SignUp("ann").Credit(3000)
	var quotes []string
	for range 12 {
		album, _ := s.Publish(paidAlbum)
		quotes = append(quotes, ann.Quote(album))
	}
	var buyers sync.WaitGroup
	for _, quote := range append(quotes, quotes...) {
		buyers.Go(func() { ann.Order(quote) })
	}
	buyers.Wait()
	require.Zero(t, ann.Balance())
	ann.OK("GET /me/library", nil).Has(M{"items.#": 3})
}
