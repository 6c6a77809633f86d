package cluster_test

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"storyhall/events/log/logtest"
	"storyhall/internal/store"
	"storyhall/test/racktest"
	"storyhall/test/sitetest"
)

// pair is two nodes in this process, on servers of their own.
type pair struct {
	writer, follower *sitetest.Site
	redis            *redis.Client
}

func startPair(t *testing.T, flags ...string) pair {
	writer := sitetest.Start(t, append(flags, "--lease", "1m")...)
	follower := sitetest.Start(t, append(flags, "--lease", "1m", "--reads-only")...)
	return pair{writer: writer, follower: follower}
}

func TestSharedServers(t *testing.T) {
	tests := map[string]func(*testing.T, pair){
		"a cached album page makes no call to Redis": cachedPage,
		"a rebuild on one node is seen by the other": rebuild,
		"a flushed or older Redis never misleads":    lostViews,
		"a position is kept on any node":             positions,
		"a lock ends sessions on every node":         lock,
	}
	rack := racktest.New(t, "redis-server")
	nats, site := racktest.Started(rack.NATS(len(tests)+4))(t), 0
	account := func() string { site++; return nats.URLs(fmt.Sprint("site", site-1)) }
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			server := racktest.Started(rack.Redis(fmt.Sprint("redis-", site)))(t)
			p := startPair(t, "--nats", account(), "--redis", rack.RedisURL(server, 0))
			p.redis = racktest.Started(store.ConnectRedis(t.Context(), rack.RedisURL(server, 0)))(t)
			defer p.redis.Close()
			test(t, p)
		})
	}
	t.Run("on KurrentDB, with views of their own", func(t *testing.T) {
		p := startPair(t, "--nats", account(), "--kurrent", logtest.StartKurrent(t).URL)
		positions(t, p)
		lock(t, p)
	})
	t.Run("without S3, files go to one folder alone", func(t *testing.T) { soleFolder(t, account()) })
	t.Run("a site moves", func(t *testing.T) { moves(t, rack, account(), account()) })
}

var readCalls = regexp.MustCompile(`cmdstat_hmget:calls=(\d+)`)

// reads counts the reads of documents and sets, each of which has one HMGET.
func (p pair) reads(t *testing.T) int {
	n, err := strconv.Atoi(readCalls.FindStringSubmatch(p.redis.Info(t.Context(), "commandstats").Val())[1])
	require.NoError(t, err)
	return n
}

func cachedPage(t *testing.T, p pair) {
	album, _ := p.writer.Publish(M{"title": "old"})
	other, _ := p.writer.Publish(M{"title": "other"})
	change := func(album, title string) []string {
		return []string{"Storyhall-Position", p.writer.Admin.OK("PATCH /albums/"+album, M{"title": title}).Header.Get("Storyhall-Position")}
	}
	for _, title := range []string{"new", "newer"} {
		p.follower.Admin.OK("GET /albums/"+album, nil, change(album, title)...).Has(M{"title": title})
	}
	// The nodes look at Redis by themselves now and then, so some try must fall between.
	p.follower.Eventually("a page is read with no call, after another album has changed", func() bool {
		after := change(other, fmt.Sprint(p.reads(t)))
		p.follower.Admin.OK("GET /albums/"+other, nil, after...)
		before := p.reads(t)
		p.follower.Admin.OK("GET /albums/"+album, nil, after...).Has(M{"title": "newer"})
		return p.reads(t) == before
	})
}

func rebuild(t *testing.T, p pair) {
	ann := p.follower.SignUp("ann").Credit(1)
	var done atomic.Bool
	var reading sync.WaitGroup
	reading.Go(func() {
		for want := 1; !done.Load(); want++ {
			if got := ann.Call("GET /me/wallet", nil); got.Int("balance") != want {
				t.Errorf("during a rebuild, the balance is %d but %v", want, got)
				return
			}
			ann.Credit(1)
		}
	})
	for _, by := range []*sitetest.Site{p.writer, p.follower, p.writer} {
		output, err := by.Admin.Run("replay")
		require.NoError(t, err, output)
	}
	done.Store(true)
	reading.Wait()
	p.writer.Eventually("the old views are gone", func() bool {
		return len(p.redis.Keys(t.Context(), "storyhall:views:wallet.*:docs").Val()) == 1
	})
}

func lostViews(t *testing.T, p pair) {
	ctx := context.Background()
	ann := p.follower.SignUp("ann").Credit(1000)
	require.Equal(t, 1000, ann.Balance())
	older := p.redis.Eval(ctx, `for _, key in ipairs(redis.call('KEYS', '*')) do redis.call('COPY', key, key, 'DB', 1) end return 0`, nil)
	require.NoError(t, older.Err())
	album, _ := p.follower.Publish(M{"title": "三国演义", "access": "paid", "price": 400})
	order := ann.Buy(album).ID()
	for _, lose := range []func() error{
		func() error { return nil },
		func() error { return p.redis.Do(ctx, "SWAPDB", 0, 1).Err() },
		func() error { return p.redis.FlushAll(ctx).Err() },
	} {
		require.NoError(t, lose())
		for route, want := range map[string]M{"GET /orders/" + order: {"status": "completed"}, "GET /me/wallet": {"balance": 600}} {
			p.follower.Eventually("the views are back", func() bool {
				answer := ann.Call(route, nil)
				return answer.Status != 503 && answer.Is(200).Has(want) != nil
			})
		}
	}
}

func positions(_ *testing.T, p pair) {
	for i := range 20 {
		title := fmt.Sprint("album ", i)
		made := p.writer.Admin.OK("POST /albums", M{"title": title})
		p.follower.Admin.OK("GET /albums/"+made.ID(), nil, "Storyhall-Position", made.Header.Get("Storyhall-Position")).Has(M{"title": title})
		p.follower.Admin.OK("GET /albums/"+p.follower.Admin.OK("POST /albums", M{"title": title}).ID(), nil).Has(M{"title": title})
	}
}

// lock sends no position, so each node must learn of it by itself, and drop the session that it has cached.
func lock(t *testing.T, p pair) {
	for i, by := range []*sitetest.Site{p.writer, p.follower} {
		user := by.SignUp(fmt.Sprint("spammer", i))
		answered := func(status int) {
			for _, node := range []*sitetest.Site{p.writer, p.follower} {
				there := &sitetest.User{Site: node, Token: user.Token}
				node.Eventually(fmt.Sprint("the token gets ", status), func() bool { return there.Call("GET /me", nil).Status == status })
			}
		}
		answered(200)
		by.Admin.OK("PUT /admin/users/"+user.ID+"/lock", M{"reason": "Spam"})
		locked := time.Now()
		user.Call("PATCH /me", M{"city": "Uppsala"}).Refused(401, "unauthenticated")
		answered(401)
		t.Logf("both nodes refused the token within %v", time.Since(locked))
	}
}

func soleFolder(t *testing.T, nats string) {
	first := sitetest.Start(t, "--nats", nats)
	album, _ := first.Publish(M{"title": "三国演义"}, "one")
	first.Stop()
	second := sitetest.Start(t, "--nats", nats)
	second.Admin.Upload(album, "two.wav", sitetest.Tone(1e9)).Refused(503, "unavailable")
	second.Admin.Call("GET /admin/backup", nil).Refused(503, "unavailable")
}
