package vault

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/goccy/go-json"
)

// Sealed is a T that only its person's key opens: the person's id, a dot, and AES-256-GCM over T as JSON.
// Events, state and views all keep it sealed. The empty value holds nothing.
type Sealed[T any] string

// Keyring is the vault as one piece of work holds it. Failures go to that work's fail function.
type Keyring struct {
	ctx   context.Context
	vault *Vault
	fail  func(error)
}

// Holder is a Keyring, or anything that embeds one.
type Holder interface{ keyring() Keyring }

// Keyring returns the vault for one piece of work.
func (v *Vault) Keyring(ctx context.Context, fail func(error)) Keyring {
	return Keyring{ctx, v, fail}
}

func (k Keyring) keyring() Keyring { return k }

// Signer returns the site's signer for one purpose.
func (k Keyring) Signer(purpose string) *Signer { return k.vault.Signer(purpose) }

// Seal seals value for a person. For an erased person the result is empty.
func Seal[T any](h Holder, person string, value T) Sealed[T] {
	k := h.keyring()
	aead, err := k.vault.cipher(k.ctx, person)
	var plain []byte
	if err == nil {
		plain, err = json.Marshal(value)
	}
	if err != nil {
		k.fail(fmt.Errorf("seal: %w", err))
	}
	if err != nil || aead == nil {
		return ""
	}
	return Sealed[T](person + "." + base64.RawURLEncoding.EncodeToString(aead.Seal(nil, nil, plain, nil)))
}

// Open returns the value, or T's zero value if there is none or the person was erased.
func (s Sealed[T]) Open(h Holder) (value T) {
	if s == "" {
		return value
	}
	k := h.keyring()
	if err := k.open(string(s), &value); err != nil {
		k.fail(fmt.Errorf("open sealed data: %w", err))
	}
	return value
}

func (k Keyring) open(sealed string, value any) error {
	person, text, _ := strings.Cut(sealed, ".")
	aead, err := k.vault.cipher(k.ctx, person)
	if err != nil || aead == nil {
		return err
	}
	data, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil {
		return err
	}
	if data, err = aead.Open(data[:0], nil, data, nil); err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}
