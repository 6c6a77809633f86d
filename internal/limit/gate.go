package limit

import (
	"net/http"
	"time"

	"storyhall/internal/access"
	"storyhall/internal/hot"
	"storyhall/internal/httpapi"
)

const (
	holderMemory = time.Minute
	longestToken = 64
)

// holder is whose a token is. It only picks the counter to use, so it may be a little out of date.
type holder struct {
	account string
	exempt  bool
	until   time.Time
}

// Gate returns what counts each request before it is routed. Administrators are not counted: they import whole
// catalogues, and must be able to undo a limit that is too low.
func (l *Limiter) Gate(identify func(*http.Request) (access.Actor, error)) func(*http.Request) error {
	holders := hot.New[string, holder](hot.Bounds{Most: mostKeys})
	return func(r *http.Request) error {
		if httpapi.FromNode(r) {
			return nil
		}
		var h holder
		now := l.Now()
		if token := httpapi.Token(r); token != "" && len(token) <= longestToken {
			if h, _ = holders.GetIfPresent(token); now.After(h.until) {
				if actor, err := identify(r); err == nil {
					h = holder{actor.ID, actor.Is(access.Administrator), now.Add(holderMemory)}
				} else {
					h.until = now.Add(time.Second)
				}
				holders.Set(token, h)
			}
		}
		if err := l.checkCaptcha(r, now); err != nil || h.exempt {
			return err
		}
		return l.request(r, h.account, now)
	}
}
