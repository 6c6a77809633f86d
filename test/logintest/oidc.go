package logintest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"
)

// ClaimedAddress is the e-mail address that the OIDC provider reports for everyone.
const ClaimedAddress = "ann@example.com"

func (s *Server) serveOIDC(t testing.TB, mux *http.ServeMux) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	otherKey, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)

	mux.Handle("GET /oidc/keys", http.StripPrefix("/oidc", &oidctest.Server{
		PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "key", Algorithm: oidc.ES256}},
	}))
	mux.HandleFunc("GET /oidc/.well-known/openid-configuration", func(w http.ResponseWriter, _ *http.Request) {
		issuer := s.URL + "/oidc"
		reply(w, http.StatusOK, "application/json", object{
			"issuer": issuer, "authorization_endpoint": issuer + "/authorize", "token_endpoint": issuer + "/token", "jwks_uri": issuer + "/keys",
			"id_token_signing_alg_values_supported": []string{oidc.ES256},
		})
	})
	mux.HandleFunc("POST /oidc/token", func(w http.ResponseWriter, r *http.Request) {
		app, secret, _ := r.BasicAuth()
		secret, _ = url.QueryUnescape(secret)
		if app == "" {
			app, secret = r.FormValue("client_id"), r.FormValue("client_secret")
		}
		const badGrant = "invalid_grant"
		g, failure := s.exchange(app, secret, r.FormValue("code"), r.FormValue("redirect_uri"), refusals{"invalid_client", badGrant, badGrant, badGrant})
		if g != nil && oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) != g.asked.Get("code_challenge") {
			g, failure = nil, badGrant
		}
		if g == nil {
			reply(w, http.StatusBadRequest, "application/json", object{"error": failure})
			return
		}
		signer, nonce := key, g.asked.Get("nonce")
		switch failure {
		case OtherApp:
			app = "another"
		case OtherNonce:
			nonce = "another"
		case OtherSigner:
			signer = otherKey
		}
		claims := fmt.Sprintf(`{"iss":%q,"aud":%q,"sub":%q,"nonce":%q,"exp":%d,"email":%q}`,
			s.URL+"/oidc", app, g.ID, nonce, time.Now().Add(time.Hour).Unix(), ClaimedAddress)
		reply(w, http.StatusOK, "application/json", object{
			"access_token": "token", "token_type": "Bearer", "id_token": oidctest.SignIDToken(signer, "key", oidc.ES256, claims),
		})
	})
}
