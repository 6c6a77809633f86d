package vault_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"storyhall/internal/podcast"
	"storyhall/internal/vault"
)

// fixedKeys are the same in every process of a fuzzer.
type fixedKeys struct{ vault.Keys }

func (fixedKeys) Get(_ context.Context, name string) ([]byte, error) {
	if name != "site" && name != "ann" {
		return nil, vault.ErrMissing
	}
	return []byte(strings.Repeat(name, 32)[:32]), nil
}

func fixed(f *testing.F) *vault.Vault {
	v, err := vault.Open(f.Context(), fixedKeys{}, false)
	require.NoError(f, err)
	return v
}

// FuzzToken tries text as a signed token (quotes, captchas, login trips) and as a private feed's.
func FuzzToken(f *testing.F) {
	type claims struct {
		Buyer string
		Total int
	}
	v := fixed(f)
	signer, ring := v.Signer("quote"), v.Keyring(f.Context(), nil)
	quote, err := signer.Sign(claims{"ann", 7})
	require.NoError(f, err)
	feed := podcast.Token(ring, strings.Repeat("a", 26))
	f.Add(quote)
	f.Add(feed)
	f.Add("eyJCdXllciI6W119")
	f.Fuzz(func(t *testing.T, token string) {
		require.Equal(t, token == quote, signer.Verify(token, new(claims)))
		require.False(t, v.Signer("captcha").Verify(token, new(claims)))
		id, genuine := podcast.FeedOf(ring, token)
		require.Equal(t, token == podcast.Token(ring, id), genuine)

		signer.Verify(token+"."+signer.Digest(token), new(claims)) // past the signature
		var back claims
		sent := claims{Buyer: strings.ToValidUTF8(token, "")}
		signed, err := signer.Sign(sent)
		require.NoError(t, err)
		require.True(t, signer.Verify(signed, &back))
		require.Equal(t, sent, back)
	})
}

func FuzzSealed(f *testing.F) {
	v := fixed(f)
	f.Add(string(vault.Seal(v.Keyring(f.Context(), nil), "ann", "secret")))
	f.Fuzz(func(t *testing.T, sealed string) {
		var failure error
		opened := vault.Sealed[string](sealed).Open(v.Keyring(t.Context(), func(err error) { failure = errors.Join(failure, err) }))
		if failure != nil || sealed == "" {
			require.Empty(t, opened)
		} else {
			require.Equal(t, "secret", opened)
		}
	})
}
