package identity

import (
	"crypto/subtle"
	"sync"
	"time"

	"storyhall/commands"
	"storyhall/internal/hot"
)

const (
	proofLife  = 10 * time.Minute
	codeTries  = 5
	mostProofs = 100_000
)

// oneTime is a proof that waits for whoever knows its code. It is in the memory of the node that writes and nowhere
// else, so a stranger's address or number leaves no trace, and a restart only means asking for another code.
type oneTime struct {
	proof   Proof
	code    string
	expires time.Time

	sync.Mutex
	wrong   int
	spent   bool
	spentBy string // the request's Idempotency-Key and route
}

type oneTimes struct{ hot.Cache[string, *oneTime] }

func newOneTimes() oneTimes {
	return oneTimes{hot.New[string, *oneTime](hot.Bounds{Most: mostProofs, Life: proofLife})}
}

func (all oneTimes) keep(r *commands.Request, id, code string, proof Proof) {
	all.Set(id, &oneTime{proof: proof, code: code, expires: r.Writer.Now().Add(proofLife)})
}

// spend gives a proof to one request, and its repeats. If that is refused, as for want of a second factor, it is unspent.
func (all oneTimes) spend(r *commands.Request, id, code string) (_ Proof, ok bool) {
	o, found := all.GetIfPresent(id)
	if !found || !r.Writer.Now().Before(o.expires) {
		return Proof{}, false
	}
	o.Lock()
	defer o.Unlock()
	if o.wrong >= codeTries || subtle.ConstantTimeCompare([]byte(code), []byte(o.code)) != 1 {
		o.wrong++
		return Proof{}, false
	}
	if o.spent {
		return o.proof, o.spentBy != "" && o.spentBy == r.Key()
	}
	o.spent, o.spentBy = true, r.Key()
	r.Abandoned = func() {
		o.Lock()
		defer o.Unlock()
		o.spent = false
	}
	return o.proof, true
}
