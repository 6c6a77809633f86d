package store_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/events/log"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/store/storetest"
	"storyhall/test/racktest"
)

func openRedis(t *testing.T, url string) store.Redis {
	client, err := store.ConnectRedis(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { client.Close() })
	s := store.Redis{Client: client}
	require.NoError(t, s.Clear(t.Context()))
	return s
}

func next(at log.Checkpoint) log.Checkpoint { return at.Next([]byte("{}\n")).Checkpoint }

func TestRedis(t *testing.T) {
	rack := racktest.New(t, "redis-server")
	server := racktest.Started(rack.Redis("redis"))(t)
	url := rack.RedisURL(server, 0)
	storetest.Run(t, func(t *testing.T) store.Store { return openRedis(t, url) })

	var start log.Checkpoint
	first, second := next(start), next(next(start))
	t.Run("it tells what others have changed, unless it has forgotten some", func(t *testing.T) {
		s := openRedis(t, url)
		require.NoError(t, s.Apply(t.Context(), "a", start, first, []store.Change{{Key: "doc/1", Value: []byte("1")}}))
		require.NoError(t, s.Apply(t.Context(), "a", first, second, []store.Change{{Key: "set/1", Member: "m"}}))
		for position, want := range []store.Progress{
			{To: second, Prints: []uint32{store.Print("doc/1"), store.Print("set/1")}}, {To: second, Prints: []uint32{store.Print("set/1")}}, {},
		} {
			got, err := s.Since(t.Context(), "a", uint64(position), time.Millisecond)
			require.NoError(t, err)
			require.Equal(t, want, got)
		}
		for at := second; at.Position < 1300; at = next(at) {
			require.NoError(t, s.Apply(t.Context(), "a", at, next(at), nil))
		}
		_, err := s.Since(t.Context(), "a", 1, 0)
		require.ErrorIs(t, err, store.ErrMoved)
	})
	t.Run("a guarded read notices a flush", func(t *testing.T) {
		s := openRedis(t, url)
		require.NoError(t, s.Apply(t.Context(), "a", start, first, nil))
		guarded := s.Within(func() (uint64, uint64) { return 1, 1 })
		for _, want := range []error{nil, store.ErrMoved} {
			_, err := guarded.Get(t.Context(), "a", "doc/1")
			require.Equal(t, want, err)
			_, err = guarded.Members(t.Context(), "a", "set/1", store.Range{Limit: 1})
			require.Equal(t, want, err)
			require.NoError(t, s.Client.FlushDB(t.Context()).Err())
		}
		require.ErrorIs(t, s.Apply(t.Context(), "a", first, second, nil), store.ErrMoved)
	})
	t.Run("one commit may change very much", func(t *testing.T) {
		s := openRedis(t, url)
		var changes []store.Change
		for i := range 9001 {
			changes = append(changes, store.Change{Key: "doc/" + strconv.Itoa(i), Value: []byte("x")}, store.Change{Key: "set/", Member: strconv.Itoa(i)})
		}
		require.NoError(t, s.Apply(t.Context(), "a", start, first, changes))
		members, err := s.Members(t.Context(), "a", "set/", store.Range{Limit: 10_000})
		require.NoError(t, err)
		require.Len(t, members, 9001)
	})
	t.Run("an outage means try again", func(t *testing.T) {
		s := openRedis(t, url)
		server.Kill()
		_, err := s.Get(t.Context(), "a", "doc/1")
		require.ErrorIs(t, err, problem.ErrUnavailable)
	})
}

func TestRedisThatWouldEvictViewsIsRefused(t *testing.T) {
	rack := racktest.New(t, "redis-server")
	server := racktest.Started(rack.Redis("redis", "maxmemory-policy allkeys-lru"))(t)
	_, err := store.ConnectRedis(t.Context(), rack.RedisURL(server, 0))
	require.ErrorContains(t, err, "maxmemory-policy is allkeys-lru, which would drop views: set it to noeviction")
}

func TestRedisBehindSentinel(t *testing.T) {
	rack := racktest.New(t, "redis-server", "redis-sentinel")
	master := racktest.Started(rack.Redis("master", "repl-diskless-sync-delay 0"))(t)
	racktest.Started(rack.Redis("replica", "replicaof "+strings.Replace(master.Address, ":", " ", 1)))(t)
	direct := openRedis(t, rack.RedisURL(master, 0)).Client
	replicated := func() bool { return direct.Wait(t.Context(), 1, time.Second).Val() == 1 }
	require.Eventually(t, replicated, time.Minute, 10*time.Millisecond)
	sentinel := racktest.Started(rack.Sentinel(master))(t)
	url := "redis://" + sentinel.Address + "?master_name=storyhall&password=" + rack.Secret
	storetest.Run(t, func(t *testing.T) store.Store { return openRedis(t, url) })

	s, first := openRedis(t, url), next(log.Checkpoint{})
	require.NoError(t, s.Apply(t.Context(), "a", log.Checkpoint{}, first, nil))
	require.NoError(t, direct.Set(t.Context(), "after", "it", 0).Err())
	require.Eventually(t, func() bool { return replicated() && strings.Contains(sentinel.Output(), "+slave") }, time.Minute, 10*time.Millisecond)
	master.Kill()
	require.Eventually(t, func() bool { return s.Apply(t.Context(), "a", first, next(first), nil) == nil }, time.Minute, 50*time.Millisecond)
}

func TestAMalformedRedisAddressIsNotShown(t *testing.T) {
	for _, password := range []string{"top/secret", "/secret", "12/secret"} {
		_, err := store.ConnectRedis(t.Context(), "redis://:"+password+"@127.0.0.1:1/0")
		require.ErrorContains(t, err, "percent-encoded")
		require.NotContains(t, err.Error(), "secret")
	}
}
