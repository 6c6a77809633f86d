package scenarios_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"storyhall/test/sitetest"
)

// busyShop fills a site, and returns what reads all that a buyer sees of it.
func busyShop(s *sitetest.Site) (snapshot func() []string) {
	album, _ := s.Publish(paidAlbum, "one", "two")
	ann := s.SignUp("ann").Credit(1500)
	ann.Buy(album)
	return func() (answers []string) {
		for _, path := range []string{"/me", "/me/wallet", "/me/orders", "/me/library", "/albums", "/albums/" + album + "/tracks"} {
			answers = append(answers, string(ann.OK("GET "+path, nil).Body))
		}
		ann.Call("POST /quotes", M{"kind": "album", "album_id": album}).Refused(409, "already_owned")
		return answers
	}
}

func TestTheSiteComesBackTheSameFromItsLogAlone(t *testing.T) {
	sitetest.EmbeddedOnly(t)
	s := start(t)
	snapshot := busyShop(s)
	before := snapshot()

	output, err := s.Admin.Run("replay")
	require.NoError(t, err)
	require.Contains(t, output, "catalog")
	require.Equal(t, before, snapshot())
	_, err = s.Admin.Run("replay", "moon")
	require.ErrorContains(t, err, `No projection is named "moon"`)

	s.Stop()
	require.NoError(t, os.RemoveAll(filepath.Join(s.Dir, "derived")))
	require.NoError(t, s.Serve())
	require.Equal(t, before, snapshot())
	s.Stranger.Fetch("GET /readyz").Is(200)
}

func TestASecondServerOnTheSameFolderIsRefused(t *testing.T) {
	sitetest.EmbeddedOnly(t)
	s := start(t)
	require.ErrorContains(t, sitetest.New(t).Serve("--data", s.Dir), "another Storyhall is using")
	s.SignUp("ann")
}

func TestADemoAndARealSiteNeverMix(t *testing.T) {
	s := start(t)
	s.Stop()
	require.ErrorContains(t, s.Serve("--demo"), "belongs to a real site")
}

func TestAFullDiskRefusesChangesAndServesReads(t *testing.T) {
	sitetest.EmbeddedOnly(t)
	s := start(t)
	snapshot := busyShop(s)
	before, draft := snapshot(), s.Admin.OK("POST /albums", M{"title": "draft"}).ID()

	s.Restart("--reserve-mb", "1000000000")
	s.Admin.Call("POST /albums", M{"title": "more"}).Refused(507, "disk_full")
	s.Admin.Upload(draft, "a.wav", sitetest.Tone(1e9)).Refused(507, "disk_full")
	require.Equal(t, before, snapshot())
	s.Restart()
	s.Admin.Upload(draft, "a.wav", sitetest.Tone(1e9)).Is(201)
}

// damageLog changes the file in which the embedded JetStream keeps the log.
func damageLog(s *sitetest.Site, change func([]byte) []byte) {
	s.Stop()
	blocks, err := filepath.Glob(filepath.Join(s.Dir, "log/jetstream/*/streams/STORYHALL_LOG/msgs/*.blk"))
	require.NoError(s.T, err)
	require.Len(s.T, blocks, 1)
	block, err := os.ReadFile(blocks[0])
	require.NoError(s.T, err)
	require.NoError(s.T, os.WriteFile(blocks[0], change(block), 0o600))
}

func TestALogThatLostItsTailStopsStartUpUntilTheLossIsAccepted(t *testing.T) {
	sitetest.EmbeddedOnly(t)
	s := start(t)
	ann := s.SignUp("ann").Credit(100).Credit(20)
	damageLog(s, func(block []byte) []byte { return block[:len(block)-30] })

	for range 2 {
		err := s.Serve()
		require.ErrorContains(t, err, "the event log has lost commits")
		require.ErrorContains(t, err, "--accept-log-loss")
	}
	require.NoError(t, s.Serve("--accept-log-loss"))
	require.Equal(t, 103, ann.Credit(3).Balance())
	s.Restart()
	require.Equal(t, 104, ann.Credit(1).Balance())
}

func TestDamageInTheMiddleOfTheLogIsNeverReplayed(t *testing.T) {
	sitetest.EmbeddedOnly(t)
	s := start(t)
	s.SignUp("ann").Credit(12345).Credit(1)
	damageLog(s, func(block []byte) []byte { return bytes.ReplaceAll(block, []byte(`:12345}`), []byte(`:99999}`)) })

	if s.Serve() == nil {
		output, err := s.Admin.Run("audit")
		require.Error(t, err)
		require.Contains(t, output, "damaged")
		s.Stop()
	}
	require.NoError(t, os.RemoveAll(filepath.Join(s.Dir, "derived")))
	require.ErrorContains(t, s.Serve(), "the event log is damaged")
}

func TestTheFirstAdministratorComesFromAOneTimeLink(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t)
	require.NoError(t, s.Serve())
	token := regexp.MustCompile(`/setup#(\w+)`).FindStringSubmatch(s.Output.String())[1]
	setUp := func(username, token string) *sitetest.Answer {
		return s.Stranger.Call("POST /setup", M{"username": username, "password": sitetest.Password, "token": token})
	}
	setUp("guesser", "wrong").Refused(403, "setup_closed")
	setUp("boss", token).Is(201)
	setUp("late", token).Refused(403, "setup_closed")
	s.LogIn("boss").OK("GET /me", nil).Has(M{"roles": `["listener","administrator"]`})
}
