package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/redis/go-redis/v9"
)

// redisConnections leaves room for reads beside the one that each projection may hold while it waits.
const redisConnections = 128

// ConnectRedis connects to a server or, if the address has a master_name, through Sentinel. It refuses a server
// that would evict views.
func ConnectRedis(ctx context.Context, address string) (*redis.Client, error) {
	client, err := redisClient(address)
	if err != nil {
		return nil, err
	}
	info := client.InfoMap(ctx, "memory")
	err = info.Err()
	if policy := info.Item("Memory", "maxmemory_policy"); strings.HasPrefix(policy, "allkeys") {
		err = fmt.Errorf("its maxmemory-policy is %s, which would drop views: set it to noeviction", policy)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("Redis: %w", err), client.Close())
	}
	return client, nil
}

func redisClient(address string) (*redis.Client, error) {
	parsed, err := url.Parse(address)
	if err != nil || strings.Contains(parsed.Path, "@") { // the cause would show the password
		return nil, errors.New("the address of Redis is not a URL such as redis://:PASSWORD@HOST:6379/0, with the password percent-encoded")
	}
	if parsed.Query().Has("master_name") {
		options, err := redis.ParseFailoverURL(address)
		if err != nil {
			return nil, err
		}
		options.PoolSize, options.ContextTimeoutEnabled = cmp.Or(options.PoolSize, redisConnections), true
		return redis.NewFailoverClient(options), nil
	}
	options, err := redis.ParseURL(address)
	if err != nil {
		return nil, err
	}
	options.PoolSize, options.ContextTimeoutEnabled = cmp.Or(options.PoolSize, redisConnections), true
	return redis.NewClient(options), nil
}
