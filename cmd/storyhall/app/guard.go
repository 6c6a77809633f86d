package app

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"time"

	"storyhall/internal/access"
	"storyhall/internal/limit"
	"storyhall/internal/region"
	"storyhall/projections"
	"storyhall/projections/identity"
)

// GuardFlags say how the site keeps abusers out.
type GuardFlags struct {
	RateLimits     string   `enum:"on,off" default:"on" help:"Turn rate limits and captchas off, for load tests."`
	TrustedProxies []string `placeholder:"CIDR" help:"The proxies whose X-Forwarded-For counts, as addresses or networks."`
	GeoIP          string   `name:"geoip" placeholder:"FILE" help:"A MaxMind Country or City database. With it, a session ends when its region changes."`
}

// identifyPatience bounds how long a request waits for the views merely to be counted under its account.
const identifyPatience = 200 * time.Millisecond

// guard has every request's address, region and rate checked before it is routed.
func (s *site) guard() (*limit.Limiter, error) {
	api := s.queries.API
	for _, text := range s.TrustedProxies {
		network, err := netip.ParsePrefix(text)
		if address, notOne := netip.ParseAddr(text); notOne == nil {
			network, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("--trusted-proxies takes addresses or networks such as 10.0.0.0/8, not %q", text)
		}
		api.Proxies.Trusted = append(api.Proxies.Trusted, network)
	}
	if s.GeoIP != "" {
		regions, err := region.Open(s.GeoIP)
		if err != nil {
			return nil, fmt.Errorf("--geoip: %w", err)
		}
		api.Locate = regions.Locate
	}

	limits := limit.New(limit.NewMemory(), s.vault, s.Now)
	if s.redis != nil {
		limits.Counter = limit.NewRedis(s.redis, "storyhall:limits:", s.logger)
	}
	if s.RateLimits == "off" {
		return limits, nil
	}
	limits.Set(limit.Defaults)
	s.work(func(ctx context.Context) error {
		s.views.Watch(ctx, "rate limits", func(r *projections.Reader) (bool, error) {
			if set := identity.Limits(r); r.Err() == nil {
				limits.Set(set)
			}
			return false, nil
		}, nil)
		return nil
	})
	api.Gate = limits.Gate(func(r *http.Request) (access.Actor, error) {
		ctx, cancel := context.WithTimeout(r.Context(), identifyPatience)
		defer cancel()
		q, err := s.queries.Begin(r.WithContext(ctx), access.Anyone)
		if err != nil {
			return access.Actor{}, err
		}
		return q.Actor, nil
	})
	return limits, nil
}
