// Package password hashes passwords with Argon2id, only a few at a time.
package password

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"runtime"
	"strings"
	"time"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"storyhall/internal/problem"
)

// cost is OWASP's first choice for Argon2id.
var cost = parameters{memoryKiB: 19 << 10, passes: 2, lanes: 1}

const (
	saltBytes, keyBytes = 16, 32
	waitingPerSlot      = 256
	busyEvents          = 64 // during one hash
	costLayout          = "m=%d,t=%d,p=%d"
)

var encoding = base64.RawStdEncoding

type parameters struct {
	memoryKiB, passes uint32
	lanes             uint8
}

// Hasher gives hashing at most half of the processors, and so bounds its memory too. While the site is busy with
// other work, it takes a third of that.
type Hasher struct {
	slots, line chan struct{}
	work        func() uint64
}

// NewHasher returns a hasher for this machine. work counts the site's events.
func NewHasher(work func() uint64) *Hasher {
	slots := max(1, runtime.GOMAXPROCS(0)/2)
	return &Hasher{make(chan struct{}, slots), make(chan struct{}, slots*waitingPerSlot), work}
}

// Hash returns a password's hash in the PHC string format.
func (h *Hasher) Hash(ctx context.Context, password string) (string, error) {
	salt := make([]byte, saltBytes)
	rand.Read(salt)
	key, err := h.derive(ctx, password, salt, cost)
	return fmt.Sprintf("$argon2id$v=%d$"+costLayout+"$%s$%s", argon2.Version, cost.memoryKiB, cost.passes, cost.lanes,
		encoding.EncodeToString(salt), encoding.EncodeToString(key)), err
}

// Matches reports whether hash is that of password. With no hash it takes as long, and says no.
func (h *Hasher) Matches(ctx context.Context, password, hash string) (bool, error) {
	p, salt, want := cost, make([]byte, saltBytes), []byte(nil)
	if parts := strings.Split(hash, "$"); len(parts) == 6 {
		if _, err := fmt.Sscanf(parts[3], costLayout, &p.memoryKiB, &p.passes, &p.lanes); err != nil {
			return false, fmt.Errorf("read a password hash: %w", err)
		}
		// A part that can't be decoded matches nothing.
		salt, _ = encoding.DecodeString(parts[4])
		want, _ = encoding.DecodeString(parts[5])
	}
	key, err := h.derive(ctx, password, salt, p)
	return err == nil && subtle.ConstantTimeCompare(key, want) == 1, err
}

func (h *Hasher) derive(ctx context.Context, password string, salt []byte, p parameters) ([]byte, error) {
	select {
	case h.line <- struct{}{}:
		defer func() { <-h.line }()
	default:
		return nil, problem.ErrBusy
	}
	select {
	case h.slots <- struct{}{}:
		defer h.release(time.Now(), h.work())
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	return argon2.IDKey(norm.NFKC.Bytes([]byte(password)), salt, p.passes, p.memoryKiB, p.lanes, keyBytes), nil
}

// release frees a slot, after a rest if others wait for it and the site was busy during the hash.
func (h *Hasher) release(began time.Time, work uint64) {
	if len(h.line) > 1 && h.work()-work >= busyEvents {
		time.AfterFunc(2*time.Since(began), func() { <-h.slots })
	} else {
		<-h.slots
	}
}
