// Package lease chooses the node that writes. Each node times the lease on its own clock, so clocks need not agree.
// The lease only spares nodes from competing: it is the log that fences a writer who has lost it.
package lease

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"storyhall/internal/broker"
)

const (
	lookEvery = 200 * time.Millisecond
	renewals  = 5 // in each term
)

// Holder is a node. Its zero value is nobody.
type Holder struct {
	ID  string `json:"id"`
	URL string `json:"url"` // where other nodes reach it
}

// Lease is one node's view of the lease, and its claim to it.
type Lease struct {
	Me Holder
	// Term is how long the lease lasts unless it is renewed.
	Term time.Duration
	// Abstains keeps this node from ever taking it.
	Abstains bool
	// Unfit keeps this node from taking or renewing it, so that one which can write may.
	Unfit atomic.Bool

	register broker.Register[Holder]
	revision uint64
	since    time.Time // when that revision was first seen, in an unbroken run of looks

	mu      sync.Mutex
	holder  Holder
	tenure  context.Context
	end     context.CancelFunc
	renewed time.Time // when our last good renewal was sent
	heard   time.Time
}

// Open takes a first look at the lease, and takes it if it is free.
func (l *Lease) Open(ctx context.Context, b *broker.Broker) (err error) {
	l.tenure, l.end = context.WithCancel(context.Background())
	if l.register, err = broker.OpenRegister[Holder](ctx, b, "lease"); err != nil {
		return err
	}
	if err = l.look(ctx); broker.WrongSequence(err) {
		return nil
	}
	return err
}

// Holder returns who holds the lease, and a context that ends when that changes.
func (l *Lease) Holder() (Holder, context.Context) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.holder, l.tenure
}

// Fresh reports whether this node renewed the lease so lately that no other can have taken it.
func (l *Lease) Fresh() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.holder == l.Me && time.Since(l.renewed) < l.Term
}

// Silence returns how long it is since NATS last answered.
func (l *Lease) Silence() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	return time.Since(l.heard)
}

// Run watches, takes and renews the lease until ctx ends.
func (l *Lease) Run(ctx context.Context) error {
	for tick := time.Tick(lookEvery); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
		try, cancel := context.WithTimeout(ctx, max(time.Second, l.Term/renewals))
		if l.look(try) != nil {
			l.since = time.Time{} // the holder may be as unable to renew as we are to look
		}
		cancel()
	}
}

// Release gives the lease up, if this node holds it, so that another need not wait it out. Run must have ended.
func (l *Lease) Release() {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	for ctx.Err() == nil {
		holder, revision, err := l.register.Get(ctx)
		if err == nil && holder == l.Me {
			_, err = l.register.Swap(ctx, revision, Holder{})
		}
		if !broker.WrongSequence(err) { // else our last renewal was still on its way
			return
		}
	}
}

func (l *Lease) look(ctx context.Context) error {
	holder, revision, err := l.register.Get(ctx)
	if err != nil {
		return err
	}
	if revision != l.revision || l.since.IsZero() {
		l.revision, l.since = revision, time.Now()
	}
	if holder != l.Me && time.Since(l.since) >= l.Term {
		holder = Holder{}
	}
	l.note(holder, l.renewed)
	if l.Abstains || l.Unfit.Load() || holder != (Holder{}) && (holder != l.Me || time.Since(l.renewed) < l.Term/renewals) {
		return nil
	}
	sent := time.Now()
	if _, err := l.register.Swap(ctx, revision, l.Me); err != nil {
		return err
	}
	l.note(l.Me, sent)
	return nil
}

func (l *Lease) note(holder Holder, renewed time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.heard, l.renewed = time.Now(), renewed; holder != l.holder {
		l.end()
		l.holder = holder
		l.tenure, l.end = context.WithCancel(context.Background())
	}
}
