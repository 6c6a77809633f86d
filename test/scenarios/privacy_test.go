package scenarios_test

import (
	"bytes"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/stretchr/testify/require"

	"storyhall/cmd/storyhall/app"
	"storyhall/internal/access"
	"storyhall/internal/broker"
	"storyhall/internal/vault"
	"storyhall/test/logintest"
	"storyhall/test/sitetest"
)

// whatAnnTold is all that livedIn gives the site about her.
var whatAnnTold = []string{"annika77", "13800138000", "annika@example.com", "Nattuggla", "Annika Berg", "Uppsala", "1990-01-31", "wechat_mini-4711", "Kept me up", "insomnia cures", "192.0.2.77"}

// livedIn returns a user who has left something in every area, and the album that she has used.
func livedIn(s logintest.Site) (ann *sitetest.User, album string) {
	album, tracks := s.Publish(M{"title": "Tales", "access": "paid", "price": 100}, "One")
	s.SignUp("annika77")
	ann = s.Enter(M{"username": "annika77", "password": sitetest.Password}, "X-Forwarded-For", "192.0.2.77")
	ann.OK("POST /me/ways", s.Code("13800138000"))
	ann.OK("POST /me/ways", s.Code("annika@example.com"))
	ann.OK("POST /me/ways", M{"way": "wechat_mini", "code": s.Providers.MiniCode(logintest.Visitor{ID: "4711"})})
	ann.OK("PATCH /me", M{"nickname": "Nattuggla", "real_name": "Annika Berg", "city": "Uppsala", "birthday": "1990-01-31"}, "Idempotency-Key", "k")
	ann.Credit(100).Buy(album)
	ann.Listen(tracks[0], time.Second)
	ann.OK("PUT /albums/"+album+"/subscription", nil)
	ann.OK("GET /search?q=insomnia+cures", nil)
	ann.Comment(album, M{"text": "Kept me up"})
	return ann, album
}

func TestPeopleDownloadAllTheirData(t *testing.T) {
	s := startWithWays(t, "--trusted-proxies", "127.0.0.1")
	ann, album := livedIn(s)
	s.Restart() // signals reach the log
	data := ann.OK("GET /me/data", nil).Has(M{"orders.#": 1, "subscriptions.#": 1, "progress.#": 1})
	for _, told := range append(whatAnnTold, album) {
		require.Contains(t, string(data.Body), told)
	}
	require.NotContains(t, string(data.Body), "argon2")
	require.NotRegexp(t, ann.ID+`\.[\w-]{20}`, string(data.Body), "something is still sealed")
	require.NotContains(t, string(s.SignUp("bo").OK("GET /me/data", nil).Body), ann.ID)
}

func TestErasureLeavesNothingOfAPersonAndTheBooksWhole(t *testing.T) {
	s := startWithWays(t, "--trusted-proxies", "127.0.0.1")
	ann, album := livedIn(s)
	avatar := setAvatar(ann)
	s.Stranger.OK("GET /albums/"+album+"/comments", nil).Has(M{"items.#": 1})
	ann.Call("DELETE /me", nil).Refused(403, "wrong_password")
	ann.Call("DELETE /me", M{"password": "a wrong guess"}).Refused(403, "wrong_password")
	s.Admin.Call("DELETE /me", M{"password": sitetest.Password}).Refused(409, "last_administrator")

	ann.OK("DELETE /me", M{"password": sitetest.Password}, "Idempotency-Key", "k")
	ann.Call("GET /me", nil).Is(401)
	s.Eventually("the key is destroyed", func() bool { return slices.Contains(s.EventTypes(ann.ID), "person.key_destroyed") })
	s.Eventually("the avatar is deleted", func() bool { return s.Stranger.Fetch("HEAD "+avatar).Status == 404 })
	gone := func() {
		s.Stranger.Call("GET /users/"+ann.ID, nil).Refused(404, "no_such_user")
		s.Stranger.OK("GET /albums/"+album+"/comments", nil).Has(M{"items.#": 0})
		s.Admin.OK("GET /admin/users?q=13800138000", nil).Has(M{"items.#": 0})
		s.Stranger.Call("POST /sessions", M{"username": "annika77", "password": sitetest.Password}).Refused(401, "wrong_credentials")
		s.Audit()
	}
	gone()
	output, err := s.Admin.Run("replay")
	require.NoError(t, err, output)
	gone()
	s.Stop()
	require.NoError(t, os.RemoveAll(filepath.Join(s.Dir, "derived")))
	require.NoError(t, s.Serve())
	gone()

	log := string(s.Admin.OK("GET /admin/events", nil).Body)
	for _, told := range whatAnnTold {
		require.NotContains(t, log+s.Output.String(), told)
		require.Empty(t, filesHolding(t, s.Dir, told), told)
	}
	require.NotEqual(t, ann.ID, s.Enter(s.Code("13800138000")).ID)
	s.SignUp("annika77")
}

// A digest of a phone number is as good as the number to whoever has the site's secret and tries them all.
func TestErasurePurgesTheDigestsFromTheDerivedStores(t *testing.T) {
	sitetest.EmbeddedOnly(t)
	s := startWithWays(t)
	before := handleDigests(s.Site)
	ann := s.Enter(s.Code("13800138000"))
	digest := slices.DeleteFunc(handleDigests(s.Site), func(d string) bool { return slices.Contains(before, d) })[0]
	derived := filepath.Join(s.Dir, "derived")
	require.NotEmpty(t, filesHolding(t, derived, digest))

	s.Advance(time.Hour)
	ann.Call("DELETE /me", nil).Refused(403, "login_again")
	s.Enter(s.Code("13800138000")).OK("DELETE /me", nil)
	s.Eventually("no file holds the digest", func() bool { return filesHolding(t, derived, digest) == nil })
}

func handleDigests(s *sitetest.Site) (digests []string) {
	s.Stop()
	db, err := pebble.Open(filepath.Join(s.Dir, "derived", "state"), &pebble.Options{ReadOnly: true})
	require.NoError(s.T, err)
	keys, err := db.NewIter(nil)
	require.NoError(s.T, err)
	for keys.First(); keys.Valid(); keys.Next() {
		if _, digest, found := bytes.Cut(keys.Key(), []byte("handle-owner/")); found {
			digests = append(digests, string(digest))
		}
	}
	require.NoError(s.T, keys.Close())
	require.NoError(s.T, db.Close())
	require.NoError(s.T, s.Serve())
	return digests
}

func filesHolding(t *testing.T, dir, text string) (paths []string) {
	files := os.DirFS(dir)
	require.NoError(t, fs.WalkDir(files, ".", func(path string, _ fs.DirEntry, _ error) error {
		if data, _ := fs.ReadFile(files, path); bytes.Contains(data, []byte(text)) { // a file may go while we walk
			paths = append(paths, path)
		}
		return nil
	}))
	return paths
}

func TestErasureWaitsForACreatorsEarnings(t *testing.T) {
	s := start(t)
	cy := s.SignUp("cy", access.Creator)
	s.Admin.OK("PUT /admin/trusted/"+cy.ID, nil)
	album := cy.OK("POST /albums", M{"title": "Tales", "access": "paid", "price": 1000}).ID()
	cy.Upload(album, "one.wav", sitetest.Tone(time.Second)).Is(201)
	cy.OK("POST /albums/"+album+"/publish", nil)
	s.SignUp("ann").Credit(1000).Buy(album)
	cy.Call("DELETE /me", M{"password": sitetest.Password}).Refused(409, "earnings_owed")
	s.Admin.Call("DELETE /admin/users/"+cy.ID, nil).Refused(409, "earnings_owed")
	cy.OK("GET /me", nil)
}

func TestErasureTakesWhatStaffWroteAboutAPerson(t *testing.T) {
	s := start(t)
	cy := s.SignUp("cy", access.Creator)
	cy.OK("PATCH /me", M{"nickname": "Nattuggla"})
	s.Admin.OK("PUT /admin/trusted/"+cy.ID, nil)
	album := cy.OK("POST /albums", M{"title": "Tales", "access": "paid", "price": 1000}).ID()
	cy.Upload(album, "one.wav", sitetest.Tone(time.Second)).Is(201)
	cy.OK("POST /albums/"+album+"/publish", nil)
	s.SignUp("ann").Credit(1000).Buy(album)
	s.Restart()
	s.Advance(60 * 24 * time.Hour) // past the refund window
	cy, s.Admin = s.LogIn("cy"), s.LogIn("admin")
	s.Admin.OK("POST /admin/payouts", M{"user_id": cy.ID, "amount": cy.OK("GET /me/earnings", nil).Int("payable"), "reference": "Alipay 13800138000"})
	s.Admin.OK("POST /admin/wallet-credits", M{"user_id": cy.ID, "amount": 1, "reason": "Sorry, Ms Berg"})
	s.Admin.OK("PUT /admin/word-list", M{"words": []string{"uppsala"}})
	cy.Call("PATCH /me", M{"intro": "I live in uppsala"})
	s.Admin.OK("PUT /admin/word-list", M{"words": []string{"spam"}})
	data := cy.OK("GET /me/data", nil).Has(M{"payouts.0.reference": "Alipay 13800138000", "wallet_statement.0.title": "Sorry, Ms Berg"})
	require.Contains(t, data.Str(`notices.#(kind=="credited").text`), "Sorry, Ms Berg")
	require.Contains(t, data.Str("account.profile_rejection"), "contains “uppsala”")

	cy.OK("DELETE /me", M{"password": sitetest.Password})
	s.Eventually("the key is destroyed", func() bool { return slices.Contains(s.EventTypes(cy.ID), "person.key_destroyed") })
	s.Admin.OK("GET /admin/payouts", nil).Has(M{"items.#": 1})
	for _, told := range []string{"13800138000", "Ms Berg", "contains “uppsala”", "Nattuggla", "nattuggla"} {
		for _, route := range []string{"GET /admin/events", "GET /admin/payouts", "GET /admin/ledger.csv"} {
			require.NotContains(t, string(s.Admin.OK(route, nil).Body), told, route)
		}
		s.Eventually("no file holds "+told, func() bool { return filesHolding(t, s.Dir, told) == nil })
	}
}

func TestANewBackupLacksAnErasedPersonsKey(t *testing.T) {
	sitetest.EmbeddedOnly(t)
	s := start(t)
	ann, bo := s.SignUp("ann"), s.SignUp("bo")
	s.Stop()
	annsKey, bosKey := keyOf(t, s.Dir, ann.ID), keyOf(t, s.Dir, bo.ID)
	require.NoError(t, s.Serve())
	ann.OK("DELETE /me", M{"password": sitetest.Password})
	s.Eventually("the key is destroyed", func() bool { return slices.Contains(s.EventTypes(ann.ID), "person.key_destroyed") })
	s.Stop()

	moved := t.TempDir()
	require.NoError(t, app.Main(t.Context(), []string{"move", "--data", s.Dir, "--to-data", moved}, app.Env{Stdout: io.Discard, Stderr: io.Discard, Now: time.Now}))
	for _, backup := range []string{s.Dir, moved} {
		require.Empty(t, filesHolding(t, backup, annsKey))
		require.NotEmpty(t, filesHolding(t, backup, bosKey))
	}
	require.NoError(t, s.Serve("--data", moved))
	ann.Call("GET /me", nil).Is(401)
	bo.OK("GET /me", nil).Has(M{"username": "bo"})
}

func keyOf(t *testing.T, dir, person string) string {
	b, err := broker.Embed(filepath.Join(dir, "log"), slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	defer b.Close()
	keys, err := vault.OpenJetStream(t.Context(), b)
	require.NoError(t, err)
	key, err := keys.Get(t.Context(), person)
	require.NoError(t, err)
	return string(key)
}
