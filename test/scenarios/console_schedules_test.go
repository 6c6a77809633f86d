package scenarios_test

import (
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"storyhall/internal/disk"
	"storyhall/internal/ids"
	"storyhall/test/mailtest"
	"storyhall/test/paytest"
	"storyhall/test/sitetest"
)

func scheduleOf(s *sitetest.Site, name string) gjson.Result {
	return s.Admin.OK("GET /admin/schedules", nil).Get(`items.#(name=="` + name + `")`)
}

// awaitRuns waits until a schedule has run so often and rests, and returns its last run.
func awaitRuns(s *sitetest.Site, name string, runs int64) (last gjson.Result) {
	s.Eventually(name+" has run", func() bool {
		now := scheduleOf(s, name)
		last = now.Get("runs.0")
		return now.Get("runs.#").Int() == runs && now.Exists() && !now.Get("running").Exists()
	})
	return last
}

func TestAScheduleKeepsItsTimesAndRunsOnce(t *testing.T) {
	s := start(t)
	for _, name := range []string{"audit", "bloom", "media", "uploads"} {
		s.Eventually(name+" is declared", func() bool { return scheduleOf(s, name).Exists() })
	}
	for _, times := range []string{"soon", "0 0 30 2 *", "TZ=UTC", "@every 1s", "* * * * * *"} {
		s.Admin.Call("PUT /admin/schedules/bloom", M{"times": times}).Refused(422, "bad_times")
	}
	s.Admin.Call("POST /admin/schedules/tea/run", nil).Refused(404, "no_such_schedule")

	s.Admin.OK("POST /admin/schedules/bloom/pause", nil)
	s.Admin.OK("PUT /admin/schedules/bloom", M{"times": " 5  6 * * *"})
	before := scheduleOf(s, "bloom").Get("runs.#").Int() // its time may have come just now
	s.Admin.OK("POST /admin/schedules/bloom/run", nil)
	require.Equal(t, s.Admin.ID, awaitRuns(s, "bloom", before+1).Get("by").Str)
	require.False(t, scheduleOf(s, "bloom").Get("next_run").Exists())

	s.Admin.OK("POST /admin/schedules/bloom/resume", nil)
	require.Contains(t, scheduleOf(s, "bloom").Get("next_run").Str, "T22:05:00Z")
	s.Admin.OK("PUT /admin/settings", M{"name": "Hall", "currency": "CNY", "time_zone": "Asia/Kolkata"})
	require.Contains(t, scheduleOf(s, "bloom").Get("next_run").Str, "T00:35:00Z")

	s.Stop()
	s.Advance(72 * time.Hour)
	require.NoError(t, s.Serve())
	require.Empty(t, awaitRuns(s, "bloom", before+2).Get("by").Str)
	s.Restart()
	bloom := scheduleOf(s, "bloom")
	require.Equal(t, before+2, bloom.Get("runs.#").Int())
	require.True(t, bloom.Get("next_run").Time().After(s.Now()))
	require.Equal(t, "5 6 * * *", bloom.Get("times").Str)
	s.Eventually("the audit has run", func() bool { return strings.HasPrefix(scheduleOf(s, "audit").Get("runs.0.summary").Str, "All holds") })
}

// webhook keeps the alerts that are posted to it.
type webhook struct {
	sync.Mutex
	url    string
	posted []gjson.Result
}

func startWebhook(t *testing.T) *webhook {
	hook := new(webhook)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		hook.Lock()
		defer hook.Unlock()
		hook.posted = append(hook.posted, gjson.ParseBytes(body))
	}))
	t.Cleanup(server.Close)
	hook.url = server.URL
	return hook
}

func (hook *webhook) names() (names string) {
	hook.Lock()
	defer hook.Unlock()
	for _, a := range hook.posted {
		names += a.Get("name").Str + " "
	}
	return names
}

func TestEachOccurrenceOfAnAlertReachesTheOperatorOnce(t *testing.T) {
	wechat, mail, hook := paytest.StartWeChat(t, "wx1"), mailtest.Start(t), startWebhook(t)
	s := start(t, append(append(wechat.Flags(), mail.Flags()...), "--alert-email", "me@example.com", "--alert-webhook", hook.url)...)
	ann := s.SignUp("ann")
	fail := func() {
		wechat.With(func() { wechat.Failures["/native"] = []string{"403 NO_AUTH"} })
		ann.Await(ann.Wish(M{"kind": "topup", "amount": 1000}, "wechat").Is(201).ID(), "payment.state", "closed")
	}
	standing := func(names ...string) {
		s.Eventually("the alerts are as expected", func() bool {
			return strings.Join(s.Admin.OK("GET /admin/alerts", nil).Strings("items.#.name"), " ") == strings.Join(names, " ")
		})
	}
	fail()
	require.Contains(t, mail.Await("me@example.com").Body, "WeChat Pay answered 403")
	s.Eventually("it is posted", func() bool { return hook.names() == "dead_letters " })
	s.Eventually("both are recorded as sent", func() bool {
		return strings.Count(strings.Join(s.EventTypes("alert.dead_letters"), " "), "finished") == 2
	})
	s.Restart()
	fail()
	fail()
	s.Advance(11 * time.Minute)
	s.Eventually("the next two are posted as one", func() bool { return hook.names() == "dead_letters dead_letters " })

	for _, letter := range s.Admin.OK("GET /admin/dead-letters", nil).Strings("items.#.id") {
		s.Admin.OK("POST /admin/dead-letters/"+letter+"/dismiss", M{"reason": "The buyer has gone"})
	}
	standing()
	s.Admin.OK("POST /admin/providers/webhook/test", nil).Has(M{"ok": true})
	require.Equal(t, "dead_letters dead_letters test ", hook.names())
}

func TestAFillingDiskRaisesAnAlert(t *testing.T) {
	free, err := disk.Free(t.TempDir())
	require.NoError(t, err)
	s := start(t, "--reserve-mb", strconv.FormatUint(free>>20/3, 10))
	s.Eventually("the alert stands", func() bool { return s.Admin.OK("GET /admin/alerts", nil).Str("items.0.name") == "disk_filling" })
	require.Contains(t, string(s.Admin.Fetch("GET /console").Body), "The disk is filling up")
}

func mediaFiles(s *sitetest.Site) (keys []string) {
	for _, pattern := range []string{"*/*.*", "public/*/*.*"} {
		found, err := fs.Glob(os.DirFS(filepath.Join(s.Dir, "media")), pattern)
		require.NoError(s.T, err)
		keys = append(keys, found...)
	}
	return keys
}

func plant(s *sitetest.Site, key string) {
	require.NoError(s.T, os.MkdirAll(filepath.Join(s.Dir, "media", filepath.Dir(key)), 0o700))
	require.NoError(s.T, os.WriteFile(filepath.Join(s.Dir, "media", key), nil, 0o600))
}

// sweep has unused media removed after some days, and not before.
func sweep(s *sitetest.Site, days time.Duration) {
	rests := func() bool { return !scheduleOf(s, "media").Get("running").Exists() }
	s.Eventually("it is paused", func() bool { return s.Admin.Call("POST /admin/schedules/media/pause", nil).Status < 300 && rests() })
	s.Advance(days * 24 * time.Hour)
	s.Admin = s.LogIn("admin")
	s.Admin.OK("POST /admin/schedules/media/run", nil)
	s.Eventually("the sweep ends", rests)
	require.False(s.T, scheduleOf(s, "media").Get("runs.0.failed").Bool(), scheduleOf(s, "media").Raw)
}

func TestOnlyMediaThatNothingRefersToIsRemoved(t *testing.T) {
	sitetest.EmbeddedOnly(t)
	s := start(t)
	album, tracks := s.Publish(M{"title": ids.New(s.Now()) + "." + strings.Repeat("x", 50)}, "One")
	show := s.Admin.PutOn(nil)
	venue := s.Admin.OK("GET /shows/"+show, nil).Str("venue_id")
	pictures := []string{"PUT /albums/" + album + "/cover", "PUT /tracks/" + tracks[0] + "/cover", "PUT /shows/" + show + "/cover", "PUT /admin/logo"}
	plain := mediaFiles(s)
	for _, route := range pictures {
		s.Admin.OK(route, greySquare(32))
	}
	replaced := slices.DeleteFunc(mediaFiles(s), func(key string) bool { return slices.Contains(plain, key) })
	for _, route := range append(pictures, "PUT /me/avatar", "POST /venues/"+venue+"/photos") {
		s.Admin.OK(route, greySquare(48))
	}
	s.Admin.OK("POST /posts", M{"text": "Look", "photo_ids": []string{s.Admin.OK("POST /photos", greySquare(48)).ID()}})
	orphan, sealed := ids.New(s.Now())+"/audio.mp3", ids.New(s.Now())
	s.Admin.OK("PATCH /me", M{"intro": "Named only in sealed words: " + sealed})
	for _, key := range []string{orphan, sealed + "/unknown.bin", "notes/mine.txt"} {
		plant(s, key)
	}
	all := mediaFiles(s)

	sweep(s, 6)
	require.Equal(t, all, mediaFiles(s))
	sweep(s, 2)
	require.Len(t, replaced, 7)
	require.Equal(t, slices.DeleteFunc(all, func(key string) bool { return key == orphan || slices.Contains(replaced, key) }), mediaFiles(s))
}

func TestTheFilesOfAnotherSiteInTheSameStoreStay(t *testing.T) {
	sitetest.EmbeddedOnly(t)
	check := func(s *sitetest.Site, theirs time.Time) {
		plant(s, ids.New(theirs)+"/audio.mp3")
		plant(s, ids.New(s.Now())+"/audio.mp3")
		kept := mediaFiles(s)
		s.Admin.OK("PUT /admin/logo", greySquare(32))
		s.Admin.OK("DELETE /admin/logo", nil)
		sweep(s, 8)
		require.Equal(t, kept, mediaFiles(s), "only its own logo goes")
	}
	first := start(t)
	backup := first.BackUp()
	check(first, first.Now().Add(-time.Hour))

	drill := sitetest.New(t)
	drill.Advance(2 * time.Hour)
	require.NoError(t, drill.Restore(backup))
	check(drill.Open(), drill.Now().Add(-time.Hour))
}

func TestAPosterStaysWhileAnyDateOfItsTourHasIt(t *testing.T) {
	sitetest.EmbeddedOnly(t)
	s := start(t)
	show := s.Admin.PutOn(nil)
	s.Admin.OK("PUT /shows/"+show+"/cover", greySquare(32))
	s.Admin.OK("POST /shows/"+show+"/dates", M{"starts_at": s.Now().AddDate(1, 0, 0).Format(time.RFC3339)})
	s.Admin.OK("DELETE /shows/"+show+"/cover", nil)
	poster := mediaFiles(s)
	require.Len(t, poster, 2)
	sweep(s, 8)
	require.Equal(t, poster, mediaFiles(s))
}

func TestAnOrderThatFellDueWhileTheSiteWasDownFailsNoAudit(t *testing.T) {
	s, wechat, ann, wish := withWeChat(t)
	order, _ := opened(ann, wish, "wechat")
	s.Stop()
	wechat.With(func() { wechat.Failures["/close"] = slices.Repeat([]string{"500 SYSTEM_ERROR"}, 100) })
	s.Advance(49 * time.Hour)
	require.NoError(t, s.Serve())
	awaitEvent(s, order, "order.closing")
	s.Audit()
}

func TestAFailedAuditRaisesAnAlertUntilOnePasses(t *testing.T) {
	wechat, hook := paytest.StartWeChat(t, "wx1"), startWebhook(t)
	s := start(t, append(wechat.Flags(), "--alert-webhook", hook.url, "--first-retry", "1ms")...)
	ann := s.SignUp("ann")
	order, _ := opened(ann, M{"kind": "topup", "amount": 1000}, "wechat")
	wechat.With(func() { wechat.Failures["/close"] = slices.Repeat([]string{"500 SYSTEM_ERROR"}, 100) })
	ann.OK("POST /orders/"+order+"/cancel", nil)
	s.Advance(72 * time.Hour)
	s.Eventually("the operator hears of both", func() bool {
		return strings.Contains(hook.names(), "audit_failed") && strings.Contains(hook.names(), "dead_letters")
	})
	require.Contains(t, scheduleOf(s, "audit").Get("runs.0.summary").Str, order)

	wechat.With(func() { wechat.Failures["/close"] = nil })
	s.Admin.OK("POST /admin/dead-letter-retries", nil)
	ann.Await(order, "status", "cancelled")
	s.Admin.OK("POST /admin/schedules/audit/run", nil)
	s.Eventually("it clears", func() bool {
		return !s.Admin.OK("GET /admin/alerts", nil).Get(`items.#(name=="audit_failed")`).Exists()
	})
}
