// Package vault seals personal data with a key for each person, so that deleting the key erases the data from
// a log that can't be changed. It also holds the site's secret.
package vault

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"storyhall/internal/hot"
)

var (
	// ErrErased says that a key was deleted on purpose.
	ErrErased = errors.New("the key was erased")
	// ErrMissing says that there is no key, and no record of its erasure.
	ErrMissing = errors.New("the key is missing")
)

const (
	secretName = "site"
	keyBytes   = 32
	hotKeys    = 20_000
	keyMemory  = 10 * time.Minute
)

// Keys is where keys are kept.
type Keys interface {
	// Create durably stores key under name, unless that name has or had one.
	Create(ctx context.Context, name string, key []byte) error
	// Get returns a key, ErrErased or ErrMissing.
	Get(ctx context.Context, name string) ([]byte, error)
	// Erase overwrites a key and leaves a mark that it was erased.
	Erase(ctx context.Context, name string) error
}

// Vault uses the keys. It is safe for concurrent use.
type Vault struct {
	keys    Keys
	secret  []byte
	signers sync.Map                       // purpose → *Signer
	ciphers hot.Cache[string, cipher.AEAD] // nil for an erased person
}

// Open reads the site's secret. Only for a new site does it make one.
func Open(ctx context.Context, keys Keys, newSite bool) (*Vault, error) {
	v := &Vault{keys: keys, ciphers: hot.New[string, cipher.AEAD](hot.Bounds{Most: hotKeys, Life: keyMemory})}
	var err error
	if newSite {
		err = v.Enrol(ctx, secretName)
	}
	if err == nil {
		v.secret, err = keys.Get(ctx, secretName)
	}
	if err != nil {
		return nil, fmt.Errorf("the site's secret: %w", err)
	}
	return v, nil
}

// Enrol gives a person their key. It returns once the key is durable.
func (v *Vault) Enrol(ctx context.Context, person string) error {
	key := make([]byte, keyBytes)
	rand.Read(key)
	return v.keys.Create(ctx, person, key)
}

// Erase makes all that was sealed for a person unreadable for good.
func (v *Vault) Erase(ctx context.Context, person string) error {
	defer v.Forget(person)
	return v.keys.Erase(ctx, person)
}

// Forget drops this node's copy of a person's key.
func (v *Vault) Forget(person string) { v.ciphers.Invalidate(person) }

func (v *Vault) cipher(ctx context.Context, person string) (cipher.AEAD, error) {
	return v.ciphers.Get(person, func() (cipher.AEAD, error) { return v.load(context.WithoutCancel(ctx), person) })
}

func (v *Vault) load(ctx context.Context, person string) (cipher.AEAD, error) {
	key, err := v.keys.Get(ctx, person)
	if errors.Is(err, ErrErased) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("person %s: %w", person, err)
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}
