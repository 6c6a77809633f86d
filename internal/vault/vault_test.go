package vault_test

import (
	"bytes"
	"io/fs"
	"log/slog"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"storyhall/internal/broker"
	"storyhall/internal/vault"
	"storyhall/internal/vault/vaulttest"
)

func TestErasingAKeyLeavesNoTraceOfIt(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	b, err := broker.Embed(dir, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	defer b.Close()
	keys, err := vault.OpenJetStream(ctx, b)
	require.NoError(t, err)
	_, err = vault.Open(ctx, keys, false)
	require.ErrorIs(t, err, vault.ErrMissing, "an old site never gets a new secret")
	v, err := vault.Open(ctx, keys, true)
	require.NoError(t, err)
	ring := v.Keyring(ctx, func(err error) { require.NoError(t, err) })

	require.NoError(t, v.Enrol(ctx, "ann"))
	require.NoError(t, v.Enrol(ctx, "bo"))
	ann, bo := vault.Seal(ring, "ann", "13800138000"), vault.Seal(ring, "bo", "bo@example.com")
	require.Equal(t, "13800138000", ann.Open(ring))
	key, err := keys.Get(ctx, "ann")
	require.NoError(t, err)
	require.True(t, onDisk(t, dir, key))

	for range 2 {
		require.NoError(t, v.Erase(ctx, "ann"))
	}
	require.NoError(t, v.Enrol(ctx, "ann"))
	require.Empty(t, ann.Open(ring))
	require.Equal(t, "bo@example.com", bo.Open(ring))
	require.False(t, onDisk(t, dir, key))
}

func TestAMissingKeyIsAnError(t *testing.T) {
	var failure error
	vault.Sealed[string]("nobody.AAAA").Open(vaulttest.New(t).Keyring(t.Context(), func(err error) { failure = err }))
	require.ErrorIs(t, failure, vault.ErrMissing)
}

func TestATokenIsGoodForOnePurposeOnOneSite(t *testing.T) {
	v := vaulttest.New(t)
	token, err := v.Signer("quote").Sign(42)
	require.NoError(t, err)
	var claim int
	require.False(t, v.Signer("media").Verify(token, &claim))
	require.False(t, vaulttest.New(t).Signer("quote").Verify(token, &claim))
	require.False(t, v.Signer("quote").Verify("M"+token[1:], &claim))
	require.True(t, v.Signer("quote").Verify(token, &claim))
	require.Equal(t, 42, claim)
}

func onDisk(t *testing.T, dir string, secret []byte) (found bool) {
	files := os.DirFS(dir)
	require.NoError(t, fs.WalkDir(files, ".", func(path string, _ fs.DirEntry, err error) error {
		data, _ := fs.ReadFile(files, path)
		found = found || bytes.Contains(data, secret)
		return err
	}))
	return found
}
