package vault

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"hash"
	"strings"
	"sync"

	"github.com/goccy/go-json"

	"storyhall/internal/ids"
)

// Signer makes keyed digests and tokens. Those of one purpose are worthless for another.
type Signer struct{ macs sync.Pool }

// Signer returns the site's signer for one purpose.
func (v *Vault) Signer(purpose string) *Signer {
	if s, ok := v.signers.Load(purpose); ok {
		return s.(*Signer)
	}
	derive := hmac.New(sha256.New, v.secret)
	derive.Write([]byte(purpose))
	key := derive.Sum(nil)
	s := &Signer{sync.Pool{New: func() any { return hmac.New(sha256.New, key) }}}
	v.signers.Store(purpose, s)
	return s
}

// Digest returns the HMAC of text, spelled like an id.
func (s *Signer) Digest(text string) string {
	mac := s.macs.Get().(hash.Hash)
	defer s.macs.Put(mac)
	mac.Reset()
	mac.Write([]byte(text))
	return ids.Digest(mac.Sum(nil))
}

// Check reports whether digest is that of text.
func (s *Signer) Check(text, digest string) bool {
	return hmac.Equal([]byte(s.Digest(text)), []byte(digest))
}

// Sign returns claims as a token that anyone can read and nobody can alter. It is safe in a URL.
func (s *Signer) Sign(claims any) (string, error) {
	data, err := json.Marshal(claims)
	text := base64.RawURLEncoding.EncodeToString(data)
	return text + "." + s.Digest(text), err
}

// Verify reads a token into claims and reports whether Sign made it.
func (s *Signer) Verify(token string, claims any) bool {
	text, digest, _ := strings.Cut(token, ".")
	if !s.Check(text, digest) {
		return false
	}
	data, err := base64.RawURLEncoding.DecodeString(text)
	return err == nil && json.Unmarshal(data, claims) == nil
}
