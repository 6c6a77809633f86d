package scenarios_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/internal/access"
	"storyhall/test/sitetest"
)

func TestTheLaterListeningWinsNotTheLaterArrival(t *testing.T) {
	s := sitetest.Start(t)
	_, tracks := s.Publish(M{"title": "Tales"}, "One")
	phone, path := s.SignUp("ann"), " /me/progress/"+tracks[0]
	tablet := s.LogIn("ann")
	ago := func(d time.Duration) time.Time { return s.Now().Add(-d) }

	phone.OK("GET"+path, nil).Has(M{"position_ms": 0, "listened_at": ""})
	phone.OK("PUT"+path, M{"position_ms": 1500, "listened_at": ago(time.Minute)}).Has(M{"position_ms": 1500})
	tablet.OK("PUT"+path, M{"position_ms": 300, "listened_at": ago(time.Hour)}).Has(M{"position_ms": 1500})
	tablet.OK("GET"+path, nil).Has(M{"position_ms": 1500, "finished": false})

	s.Restart()
	tablet.OK("PUT"+path, M{"position_ms": 400, "listened_at": ago(time.Hour)}).Has(M{"position_ms": 1500})
	tablet.OK("PUT"+path, M{"position_ms": 200, "listened_at": ago(time.Second)}).Has(M{"position_ms": 200})

	tablet.OK("PUT"+path, M{"position_ms": 900, "listened_at": ago(-48 * time.Hour)}) // a wrong clock pins nothing
	phone.OK("PUT"+path, M{"position_ms": 2000}).Has(M{"position_ms": 2000, "finished": true})
	s.SignUp("bob").OK("GET"+path, nil).Has(M{"position_ms": 0})
}

func TestProgressIsOnlyForWhatOneMayHear(t *testing.T) {
	s := sitetest.Start(t)
	_, tracks := s.Publish(M{"title": "Tales", "price": 500, "free_tracks": 1}, "One", "Two")
	ann := s.SignUp("ann")

	s.Stranger.Call("PUT /me/progress/"+tracks[0], M{"position_ms": 1}).Refused(401, "unauthenticated")
	ann.Call("PUT /me/progress/"+tracks[0], M{"position_ms": -1}).Refused(422, "invalid")
	ann.Call("PUT /me/progress/"+tracks[1], M{"position_ms": 1}).Refused(402, "purchase_required")
	ann.Call("PUT /me/progress/nothing", M{"position_ms": 1}).Refused(404, "no_such_track")
	ann.Call("GET /me/progress/nothing", nil).Refused(404, "no_such_track")

	ann.OK("PUT /me/progress/"+tracks[0], M{"position_ms": 700})
	ann.OK("GET /me/progress?track_ids="+tracks[1]+","+tracks[0], nil).Has(M{"items.#": 1, "items.0.position_ms": 700})
	ann.OK("GET /tracks/"+tracks[0]+"/player", nil).Has(M{"next_id": tracks[1], "previous_id": "", "progress.position_ms": 700, "offers": ""})
	s.Stranger.OK("GET /tracks/"+tracks[1]+"/player", nil).Has(M{"next_id": "", "previous_id": tracks[0], "locked": true, "offers": `["album"]`})
}

func TestHistoryAndWhereToGoOn(t *testing.T) {
	s := sitetest.Start(t)
	long, chapters := s.Publish(M{"title": "Long"}, "One", "Two")
	short, only := s.Publish(M{"title": "Short"}, "Only")
	ann := s.SignUp("ann")
	heard := func(list string) []string { return ann.OK("GET /me/"+list, nil).Strings("items.#.title") }

	ann.Listen(only[0], time.Second)
	s.Advance(time.Minute)
	ann.OK("PUT /me/progress/"+chapters[0], M{"position_ms": 1800, "finished": true})
	for range 2 { // while the report waits, and once it is saved
		require.Equal(t, []string{"One", "Only"}, heard("history"))
		require.Equal(t, []string{"Two", "Only"}, heard("continue"))
		first := ann.OK("GET /me/history?limit=1", nil).Has(M{"items.#.album.id": `["` + long + `"]`})
		ann.OK("GET /me/history?limit=1&cursor="+first.Str("next_cursor"), nil).Has(M{"items.0.album.id": short, "next_cursor": ""})
		ann.OK("GET /albums/"+long+"/listening", nil).Has(M{"continue.id": chapters[1]})
		s.Restart()
	}

	ann.OK("PUT /me/progress/"+only[0], M{"position_ms": 2000})
	require.Equal(t, []string{"Only", "One"}, heard("history"))
	require.Equal(t, []string{"Two"}, heard("continue"))

	ann.OK("DELETE /me/history/"+short, nil)
	require.Equal(t, []string{"One"}, heard("history"))
	ann.OK("PUT /me/progress/"+chapters[1], M{"position_ms": 5})
	ann.OK("DELETE /me/history", nil)
	require.Empty(t, heard("history"))
	s.Restart()
	require.Empty(t, heard("history"), "reports from before the clearing don't bring it back")
	ann.OK("GET /me/progress/"+chapters[1], nil).Has(M{"position_ms": 5})
}

func TestTheQueueAndSettingsFollowTheListener(t *testing.T) {
	s := sitetest.Start(t)
	album, tracks := s.Publish(M{"title": "Tales"}, "One", "Two", "Three")
	ann := s.SignUp("ann")
	queue := func() []string { return ann.OK("GET /me/queue", nil).Strings("items.#.title") }

	for _, track := range tracks {
		ann.OK("PUT /me/queue/"+track, nil)
	}
	ann.OK("PUT /me/queue/"+tracks[2], M{"before": tracks[0]})
	require.Equal(t, []string{"Three", "One", "Two"}, queue())
	ann.Call("PUT /me/queue/nothing", nil).Refused(404, "no_such_track")

	ann.OK("PUT /me/progress/"+tracks[2], M{"position_ms": 0})
	require.Equal(t, []string{"One", "Two"}, queue())
	s.Restart()
	ann.OK("DELETE /me/queue/"+tracks[1], nil)
	require.Equal(t, []string{"One"}, queue())
	ann.OK("DELETE /me/queue", nil)
	require.Empty(t, queue())

	ann.Call("PUT /albums/"+album+"/player-settings", M{"speed_percent": 900}).Refused(422, "invalid")
	ann.OK("PUT /albums/"+album+"/player-settings", M{"speed_percent": 150, "skip_intro_seconds": 12})
	s.LogIn("ann").OK("GET /tracks/"+tracks[1]+"/player", nil).Has(M{"settings.speed_percent": 150, "settings.skip_intro_seconds": 12})
	s.Stranger.OK("GET /tracks/"+tracks[1]+"/player", nil).Has(M{"settings.speed_percent": 100})
}

func TestSubscriptionsMarkNewTracks(t *testing.T) {
	s := sitetest.Start(t)
	album, _ := s.Publish(M{"title": "Tales"}, "Old")
	ann := s.SignUp("ann")
	fresh := func() []string { return ann.OK("GET /me/subscriptions", nil).Strings("items.0.new_track_ids") }

	ann.OK("PUT /albums/"+album+"/subscription", nil)
	ann.OK("PUT /albums/"+album+"/subscription", nil)
	ann.OK("GET /albums/"+album, nil).Has(M{"statistics.subscriptions": 1})
	require.Empty(t, fresh())

	first := s.Admin.Upload(album, "New.wav", sitetest.Tone(time.Second)).ID()
	second := s.Admin.Upload(album, "Newer.wav", sitetest.Tone(time.Second)).ID()
	require.Equal(t, []string{first, second}, fresh())
	ann.OK("PUT /me/progress/"+first, M{"position_ms": 10})
	require.Equal(t, []string{second}, fresh())
	ann.OK("POST /albums/"+album+"/subscription/seen", nil)
	require.Empty(t, fresh())

	s.Admin.OK("POST /albums/"+album+"/unpublish", nil)
	ann.OK("GET /me/subscriptions", nil).Has(M{"items.#": 0})
	s.SignUp("bob").Call("PUT /albums/"+album+"/subscription", nil).Refused(404, "no_such_album")
	ann.OK("DELETE /albums/"+album+"/subscription", nil)
	s.Admin.OK("GET /albums/"+album, nil).Has(M{"statistics.subscriptions": 0})
}

func TestAPlayCountsOncePerListenerTrackAndDay(t *testing.T) {
	s := sitetest.Start(t)
	album, tracks := s.Publish(M{"title": "Tales"}, "One", "Two")
	ann, bob := s.SignUp("ann"), s.SignUp("bob", access.Creator)
	s.Advance(s.Now().Truncate(24 * time.Hour).Add(28 * time.Hour).Sub(s.Now())) // to noon in the site's zone

	ann.Listen(tracks[1], time.Second)
	ann.Listen(tracks[1], 2*time.Second)
	s.Advance(24 * time.Hour)
	ann.OK("PUT /me/progress/"+tracks[1], M{"position_ms": 10})
	ann.OK("PUT /me/progress/"+tracks[0], M{"position_ms": 10})
	bob.OK("PUT /me/progress/"+tracks[1], M{"position_ms": 10})
	s.Restart()

	s.Stranger.OK("GET /albums/"+album, nil).Has(M{"statistics.plays": 4})
	s.Admin.OK("GET /albums/"+album+"/statistics?days=3", nil).
		Has(M{"days.#.plays": "[0,1,3]", "days.#.heard_ms": "[0,3000,0]", "total.plays": 4, "period.finishes": 1})
	s.Admin.OK("GET /tracks/"+tracks[1]+"/statistics?days=1", nil).Has(M{"total.plays": 3, "period.plays": 2})
	s.Admin.OK("GET /albums/"+album+"/statistics/tracks", nil).Has(M{"items.#.title": `["Two","One"]`, "items.#.plays": "[3,1]"})
	s.Admin.OK("GET /albums/"+album+"/statistics?days=366", nil).Has(M{"days.#": 366, "period.plays": 4})
	for _, path := range []string{"/albums/" + album + "/statistics", "/albums/" + album + "/statistics/tracks", "/tracks/" + tracks[0] + "/statistics"} {
		bob.Call("GET "+path, nil).Refused(403, "forbidden")
	}
}

func TestManyReportsOnManyTracksAreOneEvent(t *testing.T) {
	s := sitetest.Start(t)
	_, tracks := s.Publish(M{"title": "Tales"}, "One", "Two", "Three")
	ann := s.SignUp("ann")
	for i := range 90 {
		ann.OK("PUT /me/progress/"+tracks[i/30], M{"position_ms": i % 30 * 60})
	}
	s.Restart()
	require.Len(t, slices.DeleteFunc(s.EventTypes(ann.ID), func(name string) bool { return name != "listening.progressed" }), 1)
}
