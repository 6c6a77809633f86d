package limit

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"storyhall/internal/hot"
)

// mostKeys bounds each table in memory. Past it the keys that are used least are forgotten.
const mostKeys = 100_000

// Window is a count, and when it starts again.
type Window struct {
	Count int
	Ends  time.Time
}

// Counter counts in windows.
type Counter interface {
	// Add adds n to the key's window. Only an n above zero starts one, of that length.
	Add(ctx context.Context, key string, n int, now time.Time, length time.Duration) Window
}

// Memory counts for one node.
type Memory struct{ windows hot.Cache[string, Window] }

// NewMemory returns a counter at zero.
func NewMemory() Memory {
	return Memory{hot.New[string, Window](hot.Bounds{Most: mostKeys})}
}

// Add implements Counter.
func (m Memory) Add(_ context.Context, key string, n int, now time.Time, length time.Duration) Window {
	return m.windows.Update(key, func(w Window) (Window, bool) {
		switch {
		case now.Before(w.Ends):
			return Window{w.Count + n, w.Ends}, true
		case n > 0:
			return Window{n, now.Add(length)}, true
		}
		return Window{}, false
	})
}

const redisPatience, redisPause = 250 * time.Millisecond, 5 * time.Second

// Redis counts for a cluster. While Redis can't be reached, each node counts for itself.
type Redis struct {
	client redis.Scripter
	prefix string
	logger *slog.Logger
	alone  Memory
	failed atomic.Int64 // when last, in Unix milliseconds
}

// NewRedis returns a counter whose keys start with prefix.
func NewRedis(client redis.Scripter, prefix string, logger *slog.Logger) *Redis {
	return &Redis{client: client, prefix: prefix, logger: logger, alone: NewMemory()}
}

var addScript = redis.NewScript(`
local n, now, length = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local ends = tonumber(redis.call("HGET", KEYS[1], "ends") or 0)
if now < ends then return {redis.call("HINCRBY", KEYS[1], "count", n), ends} end
if n <= 0 then return {0, 0} end
redis.call("HSET", KEYS[1], "count", n, "ends", now + length)
redis.call("PEXPIRE", KEYS[1], length)
return {n, now + length}`)

// Add implements Counter.
func (r *Redis) Add(ctx context.Context, key string, n int, now time.Time, length time.Duration) Window {
	if time.Since(time.UnixMilli(r.failed.Load())) > redisPause {
		// A client that hangs up must not escape being counted.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), redisPatience)
		defer cancel()
		answer, err := addScript.Run(ctx, r.client, []string{r.prefix + key}, n, now.UnixMilli(), length.Milliseconds()).Int64Slice()
		if err == nil {
			return Window{int(answer[0]), time.UnixMilli(answer[1])}
		}
		if last := r.failed.Swap(time.Now().UnixMilli()); time.Since(time.UnixMilli(last)) > redisPause {
			r.logger.Warn("rate limits count on this node alone until Redis answers", "error", err)
		}
	}
	return r.alone.Add(ctx, key, n, now, length)
}
