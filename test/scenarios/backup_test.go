package scenarios_test

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/internal/audio"
	"storyhall/internal/client"
	"storyhall/test/paytest"
	"storyhall/test/sitetest"
)

func restored(t *testing.T, backup string, flags ...string) *sitetest.Site {
	s := sitetest.New(t)
	require.NoError(t, s.Restore(backup, flags...))
	return s
}

func awaitEvent(s *sitetest.Site, entity, kind string) {
	s.Eventually(kind+" happens", func() bool { return slices.Contains(s.EventTypes(entity), kind) })
}

func TestABackupUnderLoadHoldsEveryOrderAcknowledgedBeforeIt(t *testing.T) {
	const price, money = 7, 100_000_000
	s := start(t)
	album, tracks := s.Publish(paidAlbum, "one", "two")
	plan := s.Admin.OK("POST /vip-plans", M{"name": "Monthly", "months": 1, "price": price}).ID()
	buyers := make([]*sitetest.User, 4)
	for i := range buyers {
		buyers[i] = s.SignUp(fmt.Sprint("buyer", i)).Credit(money)
	}
	buyers[0].Buy(album)

	var mu sync.Mutex
	var acknowledged []string
	var done atomic.Bool
	var buying sync.WaitGroup
	defer buying.Wait()
	defer done.Store(true)
	for _, buyer := range buyers {
		buying.Go(func() {
			c := client.Client{Server: s.URL, Token: buyer.Token}
			for !done.Load() {
				var answer struct{ ID, Quote string }
				if c.Call(t.Context(), "POST /quotes", M{"kind": "vip", "plan_id": plan}, &answer) == nil &&
					c.Call(t.Context(), "POST /orders", M{"quote": answer.Quote, "pay_with": "wallet"}, &answer) == nil {
					mu.Lock()
					acknowledged = append(acknowledged, answer.ID)
					mu.Unlock()
				}
			}
		})
	}
	sold := func() []string { mu.Lock(); defer mu.Unlock(); return slices.Clone(acknowledged) }
	s.Eventually("enough is sold", func() bool { return len(sold()) >= 60 })
	before := sold()
	file := s.BackUp()
	s.Eventually("the sale has gone on", func() bool { return len(sold()) > len(before) })
	done.Store(true)
	info, err := os.Stat(file)
	require.NoError(t, err)
	require.Equal(t, fs.FileMode(0o600), info.Mode())
	require.Contains(t, s.EventTypes(s.Admin.ID), "backup.made")

	again := restored(t, file).Open()
	again.Audit()
	for _, order := range before {
		again.Admin.OK("GET /orders/"+order, nil).Has(M{"status": "completed"})
	}
	(&sitetest.User{Site: again, Token: buyers[0].Token}).Call("GET /me", nil).Refused(401, "unauthenticated")
	(&sitetest.User{Site: again, Token: buyers[0].Token}).Call("POST /quotes", albumWish(album)).Refused(401, "unauthenticated")
	require.Equal(t, sitetest.Tone(2*time.Second), heardBy(again.LogIn("buyer0"), tracks[1]))
	awaitEvent(again, "site", "site.effects_resumed")
}

func TestRestoreRefusesDamageAndAPlaceThatHoldsData(t *testing.T) {
	s := start(t)
	s.Publish(paidAlbum, "one")
	file, empty := s.BackUp(), sitetest.New(t)
	whole, err := os.ReadFile(file)
	require.NoError(t, err)
	changed := slices.Clone(whole)
	changed[bytes.Index(whole, []byte("WAVE"))+1000]++
	other := filepath.Join(t.TempDir(), "other")
	for want, content := range map[string][]byte{"checksum": changed, "cut short": whole[:bytes.Index(whole, []byte("WAVE"))+100], "not a Storyhall backup": []byte("notes")} {
		require.NoError(t, os.WriteFile(other, content, 0o600))
		require.ErrorContains(t, empty.Restore(other), want)
	}
	require.NoError(t, empty.Restore(file, "--check"))
	left, _ := os.ReadDir(empty.Dir)
	require.Empty(t, left)
	require.ErrorContains(t, s.Restore(file), "holds data")

	require.NoError(t, os.WriteFile(other, []byte("notes"), 0o600))
	_, err = s.Admin.Run("backup", other)
	require.ErrorContains(t, err, "is not a backup")
	_, err = s.SignUp("ann").Run("backup", file)
	require.ErrorContains(t, err, "administrator")
	kept, _ := filepath.Glob(file + "*")
	require.Equal(t, []string{file}, kept)
	require.NoError(t, empty.Restore(file), "a backup that fails leaves the one before")
	require.ErrorContains(t, empty.Restore(file), "holds data")
}

func TestHalfARestoreIsNeverServed(t *testing.T) {
	sitetest.EmbeddedOnly(t)
	s := start(t)
	s.Publish(paidAlbum, "one")
	file, half := s.BackUp(), sitetest.New(t)
	// The first file is refused, after the keys are there.
	bucket := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Trim(r.URL.Path, "/") != "media" {
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	defer bucket.Close()
	require.ErrorContains(t, half.Restore(file, "--s3", strings.Replace(bucket.URL, "://", "://key:secret@", 1)+"/media"), "empty the place")
	require.ErrorContains(t, half.Serve(), "did not finish")
}

func TestRemovalsWaitForABackupAndALaterOneLacksTheErased(t *testing.T) {
	s := start(t)
	noise := make([]byte, 24<<20) // more than the sockets hold
	rand.Read(noise)
	wav := audio.WAV(make([]int16, len(noise)/2), 48_000)
	copy(wav[44:], noise)
	s.Admin.Upload(s.Admin.OK("POST /albums", M{"title": "long"}).ID(), "long.wav", wav).Is(201)
	ann := s.SignUp("ann")
	avatar := setAvatar(ann)

	slow, err := client.Client{Server: s.URL, Token: s.Admin.Token}.Open(t.Context(), "GET /admin/backup", nil)
	require.NoError(t, err)
	defer slow.Close()
	ann.OK("DELETE /me", M{"password": sitetest.Password})
	require.Never(t, func() bool { return slices.Contains(s.EventTypes(ann.ID), "person.key_destroyed") }, 500*time.Millisecond, 100*time.Millisecond)
	s.Stranger.Fetch("HEAD " + avatar).Is(200)
	content, err := io.ReadAll(slow)
	require.NoError(t, err)
	awaitEvent(s, ann.ID, "person.key_destroyed")
	s.Eventually("the avatar is deleted", func() bool { return s.Stranger.Fetch("HEAD "+avatar).Status == 404 })

	older := filepath.Join(t.TempDir(), "older")
	require.NoError(t, os.WriteFile(older, content, 0o600))
	then := restored(t, older).Open()
	then.LogIn("ann")
	then.Stranger.Fetch("HEAD " + avatar).Is(200)

	later, err := os.ReadFile(s.BackUp())
	require.NoError(t, err)
	require.True(t, bytes.Contains(later, []byte(ann.ID+" \n")), "her key is only a mark")
	require.False(t, bytes.Contains(content, []byte(ann.ID+" \n")))
}

func TestAfterARestoreEffectsWaitUntilOpenOrdersAreChecked(t *testing.T) {
	wechat := paytest.StartWeChat(t, "wx1")
	s := start(t, wechat.Flags()...)
	album, _ := s.Publish(paidAlbum)
	paid, payment := opened(s.SignUp("ann"), albumWish(album), "wechat")
	unpaid, _ := opened(s.SignUp("bob"), albumWish(album), "wechat")
	file := s.BackUp()
	s.Stop()
	wechat.Pay(payment)

	again := restored(t, file)
	again.Advance(2 * time.Hour) // both orders are overdue
	again.Open()
	again.Eventually("the operator is told", func() bool { return strings.Contains(again.Output.String(), "effects wait") })
	awaitEvent(again, unpaid, "order.closing")
	again.Advance(time.Minute)
	awaitEvent(again, "alert.effects_waiting", "alert.raised")
	require.NotContains(t, again.EventTypes(unpaid), "effect.failed", "no effect ran without its provider")

	again.Restart(wechat.Flags()...)
	again.Admin.Await(paid, "status", "completed")
	again.Admin.Await(unpaid, "status", "cancelled")
	all := again.EventTypes("")
	all = all[slices.Index(all, "site.restored"):]
	again.Eventually("the alert clears", func() bool { return slices.Contains(again.EventTypes("alert.effects_waiting"), "alert.cleared") })
	require.Less(t, slices.Index(all, "payment.received"), slices.Index(all, "site.effects_resumed"))
	require.Less(t, slices.Index(all, "site.effects_resumed"), slices.Index(all, "effect.finished"))
	again.Audit()

	impatient := restored(t, file).Open()
	impatient.Admin.OK("POST /admin/effects/resume", nil)
	impatient.Advance(2 * time.Hour)
	awaitEvent(impatient, unpaid, "effect.failed")
}

// runBackup runs the schedule, and returns the name of the backup that it made.
func runBackup(s *sitetest.Site) string {
	runs := func() []string {
		return slices.DeleteFunc(strings.Split(string(s.Admin.OK("GET /admin/events?entity=schedule.backup", nil).Body), "\n"),
			func(line string) bool { return !strings.Contains(line, `"schedule.ran"`) })
	}
	before := len(runs())
	awaitEvent(s, "schedule.backup", "schedule.declared")
	s.Admin.OK("POST /admin/schedules/backup/run", nil)
	s.Eventually("the backup has run", func() bool { return len(runs()) > before })
	ran := &sitetest.Answer{Body: []byte(runs()[before])}
	require.False(s.T, ran.Get("data.failed").Bool(), ran.Str("data.summary"))
	return strings.Fields(ran.Str("data.summary"))[0]
}

func TestScheduledBackupsRestoreToAnyOfTheirRuns(t *testing.T) {
	t.Parallel()
	shelf := sitetest.Shelf(t)
	s := sitetest.Start(t, "--backup-to", shelf)
	album, tracks := s.Publish(paidAlbum, "one", "two")
	ann, bob := s.SignUp("ann").Credit(5000), s.SignUp("bob")
	avatar := setAvatar(bob)
	first := runBackup(s)
	ann.Buy(album)
	_, more := s.Publish(M{"title": "more"}, "three")
	bob.OK("DELETE /me", M{"password": sitetest.Password})
	awaitEvent(s, bob.ID, "person.key_destroyed")
	s.Eventually("the avatar is deleted", func() bool { return s.Stranger.Fetch("HEAD "+avatar).Status == 404 })
	s.SignUp("cat")
	runBackup(s)

	latest := restored(t, shelf).Open()
	latest.Audit()
	for _, track := range append(tracks, more...) {
		require.Equal(t, sitetest.Tone(2*time.Second), heardBy(latest.LogIn("ann"), track))
	}
	latest.LogIn("cat")
	latest.Stranger.Fetch("HEAD " + avatar).Is(404)

	// The site goes back to its first run, and its backups go on from there.
	s.Stop()
	earlier := restored(t, shelf, "--run", first).Open("--backup-to", shelf)
	require.Equal(t, 5000, earlier.LogIn("ann").Balance())
	earlier.LogIn("bob").Credit(77)
	runBackup(earlier)
	last := restored(t, shelf).Open()
	require.Equal(t, 77, last.LogIn("bob").Balance())
	last.Audit()
}

func TestAStaleBackupRaisesAnAlertUntilTheNext(t *testing.T) {
	s := start(t)
	s.BackUp()
	s.Advance(49 * time.Hour)
	awaitEvent(s, "alert.backup_stale", "alert.raised")
	s.BackUp()
	awaitEvent(s, "alert.backup_stale", "alert.cleared")
}
