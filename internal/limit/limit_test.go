package limit_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/limit"
	"storyhall/internal/store"
	"storyhall/internal/vault/vaulttest"
	"storyhall/test/racktest"
)

var noon = time.UnixMilli(1_800_000_000_000)

// counters returns what makes a node's counter, for each engine.
func counters(t *testing.T, test func(t *testing.T, node func() limit.Counter)) {
	t.Run("memory", func(t *testing.T) {
		one := limit.NewMemory()
		test(t, func() limit.Counter { return one })
	})
	t.Run("redis", func(t *testing.T) {
		rack := racktest.New(t, "redis-server")
		client := racktest.Started(store.ConnectRedis(t.Context(), rack.RedisURL(racktest.Started(rack.Redis("redis"))(t), 0)))(t)
		test(t, func() limit.Counter { return limit.NewRedis(client, "test:", slog.New(slog.DiscardHandler)) })

		require.NoError(t, client.Close())
		alone := limit.NewRedis(client, "test:", slog.New(slog.DiscardHandler))
		alone.Add(t.Context(), "key", 1, noon, time.Hour)
		require.Equal(t, 2, alone.Add(t.Context(), "key", 1, noon, time.Hour).Count, "without Redis a node counts for itself")
	})
}

func TestAWindowStartsWithItsFirstCount(t *testing.T) {
	counters(t, func(t *testing.T, node func() limit.Counter) {
		add := func(n int, after time.Duration) limit.Window {
			return node().Add(t.Context(), "key", n, noon.Add(after), time.Hour)
		}
		require.Zero(t, add(0, -time.Minute).Count)
		require.Equal(t, limit.Window{Count: 2, Ends: noon.Add(time.Hour)}, add(2, 0))
		require.Equal(t, limit.Window{Count: 1, Ends: noon.Add(time.Hour)}, add(-1, time.Minute))
		require.Equal(t, limit.Window{Count: 3, Ends: noon.Add(2 * time.Hour)}, add(3, time.Hour))
	})
}

func gateOf(l *limit.Limiter, limits []events.RateLimit) func(*http.Request) error {
	l.Set(limits)
	return l.Gate(func(*http.Request) (access.Actor, error) { return access.Actor{ID: "ann"}, nil })
}

func annsRequest() *http.Request {
	r := httptest.NewRequest(http.MethodGet, "/api/v1/albums/1", nil)
	r.Header.Set("Authorization", "Bearer token")
	return r
}

func TestNodesShareALimitToAHundredth(t *testing.T) {
	counters(t, func(t *testing.T, node func() limit.Counter) {
		v := vaulttest.New(t)
		for _, count := range []int{5, 2000} {
			var gates []func(*http.Request) error
			for range 2 {
				gates = append(gates, gateOf(limit.New(node(), v, func() time.Time { return noon }), []events.RateLimit{{On: "*", By: "account", Count: count, Seconds: 60}}))
			}
			passed := 0
			for i := range 2 * count {
				if gates[i%2](annsRequest()) == nil {
					passed++
				}
			}
			require.GreaterOrEqual(t, passed, count)
			require.LessOrEqual(t, passed, count+2*count/100)
		}
	})
}

func TestTheDefaultsLetACreatorUploadThousandsOfTracksAtOnce(t *testing.T) {
	gate, r := gateOf(limit.New(limit.NewMemory(), vaulttest.New(t), func() time.Time { return noon }), limit.Defaults), annsRequest()
	for range 3000 * 5 {
		require.NoError(t, gate(r))
	}
}

func BenchmarkGate(b *testing.B) {
	limits := append([]events.RateLimit{}, limit.Defaults...)
	limits[0].Count, limits[1].Count = 1e9, 1e9
	gate, r := gateOf(limit.New(limit.NewMemory(), vaulttest.New(b), time.Now), limits), annsRequest()
	b.ReportAllocs()
	for b.Loop() {
		if err := gate(r); err != nil {
			b.Fatal(err)
		}
	}
}
