// Package vaulttest gives tests a vault whose keys are in memory.
package vaulttest

import (
	"context"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"storyhall/internal/vault"
)

// New returns the vault of a new site.
func New(t testing.TB) *vault.Vault {
	v, err := vault.Open(t.Context(), new(keys), true)
	require.NoError(t, err)
	return v
}

type keys struct{ byName sync.Map }

func (k *keys) Create(_ context.Context, name string, key []byte) error {
	k.byName.LoadOrStore(name, key)
	return nil
}

func (k *keys) Get(_ context.Context, name string) ([]byte, error) {
	switch key, ok := k.byName.Load(name); {
	case !ok:
		return nil, vault.ErrMissing
	case key == nil:
		return nil, vault.ErrErased
	default:
		return key.([]byte), nil
	}
}

func (k *keys) Erase(_ context.Context, name string) error {
	k.byName.Store(name, nil)
	return nil
}
