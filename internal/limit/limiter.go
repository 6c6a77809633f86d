package limit

import (
	"context"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"storyhall/events"
	"storyhall/internal/hot"
	"storyhall/internal/httpapi"
	"storyhall/internal/problem"
	"storyhall/internal/vault"
)

// ErrLimited comes with the time after which to try again.
var ErrLimited = problem.New(http.StatusTooManyRequests, "rate_limited", "That was too much at once. Try again later.")

// Limiter applies the site's limits. Until Set gives it some, it lets everything through.
type Limiter struct {
	Counter Counter
	Vault   *vault.Vault
	Now     func() time.Time

	rules   atomic.Pointer[[]*rule]
	tallies hot.Cache[subject, *tally]
}

// New returns a limiter.
func New(counter Counter, v *vault.Vault, now func() time.Time) *Limiter {
	l := &Limiter{Counter: counter, Vault: v, Now: now, tallies: hot.New[subject, *tally](hot.Bounds{Most: mostKeys})}
	l.Set(nil)
	return l
}

// Set replaces the limits. Those that stay the same keep their counts.
func (l *Limiter) Set(limits []events.RateLimit) {
	var rules []*rule
	for _, limit := range limits {
		if r := ruleOf(limit); !slices.ContainsFunc(rules, func(other *rule) bool { return other.name == r.name }) {
			rules = append(rules, r)
		}
	}
	l.rules.Store(&rules)
}

// subject is whom one rule counts.
type subject struct {
	rule    *rule
	address netip.Addr
	account string
}

// subjectOf takes a whole IPv6 subnet for one address, as one machine has all of it. A stranger has no account to count.
func (r *rule) subjectOf(address netip.Addr, account string) (s subject, counted bool) {
	switch r.By {
	case Account:
		return subject{rule: r, account: account}, account != ""
	case Address:
		if address.Is6() {
			address = netip.PrefixFrom(address, 64).Masked().Addr()
		}
		return subject{rule: r, address: address}, true
	}
	return subject{rule: r}, true
}

func (l *Limiter) add(ctx context.Context, s subject, n int, now time.Time) Window {
	key := l.Vault.Signer("rate limit").Digest(s.rule.name + s.address.String() + " " + s.account)
	return l.Counter.Add(ctx, key, n, now, time.Duration(s.rule.Seconds)*time.Second)
}

// refusal says what follows from being past a rule's limit.
func (r *rule) refusal(request *http.Request, w Window, now time.Time) error {
	switch {
	case !r.Captcha:
		return ErrLimited.After(w.Ends.Sub(now))
	case !solved(request):
		return ErrCaptchaRequired
	}
	return nil
}

// tally spares the counter most requests: a node reports only once it has seen a hundredth of the limit.
type tally struct {
	sync.Mutex
	known  Window
	unsent int
}

func (l *Limiter) tally(ctx context.Context, s subject, now time.Time) Window {
	t, found := l.tallies.GetIfPresent(s)
	if !found {
		t = l.tallies.SetIfAbsent(s, new(tally))
	}
	t.Lock()
	defer t.Unlock()
	if !now.Before(t.known.Ends) {
		t.known, t.unsent = l.add(ctx, s, 1, now), 0
	} else if t.known.Count <= s.rule.Count {
		if t.unsent++; t.unsent > s.rule.Count/100 {
			t.known, t.unsent = l.add(ctx, s, t.unsent, now), 0
		}
	}
	return Window{t.known.Count + t.unsent, t.known.Ends}
}

// request counts a request against the limits on its route, and on every request.
func (l *Limiter) request(r *http.Request, account string, now time.Time) error {
	address, method := httpapi.Address(r), r.Method
	if method == http.MethodHead {
		method = http.MethodGet
	}
	for _, rule := range *l.rules.Load() {
		if !rule.covers(method, r.URL.Path) {
			continue
		}
		if s, counted := rule.subjectOf(address, account); counted {
			if w := l.tally(r.Context(), s, now); w.Count > rule.Count {
				if err := rule.refusal(r, w, now); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (l *Limiter) subjects(r *http.Request, on, account string) (all []subject) {
	for _, rule := range *l.rules.Load() {
		if s, counted := rule.subjectOf(httpapi.Address(r), account); counted && rule.On == on {
			all = append(all, s)
		}
	}
	return all
}

// Check refuses if there is no room for one more of something, FailedLogins or Codes. It counts nothing.
func (l *Limiter) Check(r *http.Request, on, account string) (refusal error) {
	now := l.Now()
	for _, s := range l.subjects(r, on, account) {
		if w := l.add(r.Context(), s, 0, now); w.Count >= s.rule.Count {
			if err := s.rule.refusal(r, w, now); !s.rule.Captcha {
				return err // no captcha would help
			} else if err != nil {
				refusal = err
			}
		}
	}
	return refusal
}

// Count counts n more of something, and refuses if that goes past a limit.
func (l *Limiter) Count(r *http.Request, on, account string, n int) error {
	var refusal error
	now := l.Now()
	for _, s := range l.subjects(r, on, account) {
		if w := l.add(r.Context(), s, n, now); w.Count > s.rule.Count && refusal == nil {
			refusal = s.rule.refusal(r, w, now)
		}
	}
	return refusal
}

// Take counts one more of something if there is room for it. What is refused uses up no limit.
func (l *Limiter) Take(r *http.Request, on, account string) error {
	if err := l.Check(r, on, account); err != nil {
		return err
	}
	err := l.Count(r, on, account, 1)
	if err != nil { // another request took the room in between
		_ = l.Count(r, on, account, -1)
	}
	return err
}
