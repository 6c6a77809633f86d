package scenarios_test

import (
	"bytes"
	"image"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/internal/access"
	"storyhall/test/sitetest"
)

// judgeAlbum has the administrator pass all that waits of an album or, with a reason, reject it.
func judgeAlbum(s *sitetest.Site, album, reason string) {
	s.T.Helper()
	verdict := "reject"
	if reason == "" {
		verdict = "approve"
	}
	s.Admin.OK("POST /admin/reviews/albums/"+album+"/verdicts", M{"verdict": verdict, "reason": reason, "through": 1 << 40})
}

// untrustedCreator returns a creator whose work waits for a moderator.
func untrustedCreator(s *sitetest.Site) *sitetest.User {
	s.T.Helper()
	ann := s.SignUp("ann", access.Creator)
	s.Admin.OK("DELETE /admin/trusted/"+ann.ID, nil)
	return ann
}

// reviewedAlbum returns a creator's published album of one track.
func reviewedAlbum(creator *sitetest.User, fields M) (album, track string) {
	creator.Site.T.Helper()
	album = creator.OK("POST /albums", fields).ID()
	track = creator.Upload(album, "Dusk.wav", sitetest.Tone(2*time.Second)).Is(201).ID()
	creator.OK("POST /albums/"+album+"/publish", nil).Has(M{"status": "in_review"})
	judgeAlbum(creator.Site, album, "")
	return album, track
}

func TestAnEditIsReviewedWhileThePublishedVersionStaysUp(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ann := untrustedCreator(s)
	album, track := reviewedAlbum(ann, M{"title": "First"})
	at := "/albums/" + album

	ann.OK("PATCH "+at, M{"title": "Second", "finished": true}).Has(M{"status": "published", "edit.status": "in_review"})
	ann.OK("PATCH /tracks/"+track, M{"title": "Dawn", "season": 2}).Has(M{"status": "published", "edit.status": "in_review"})
	s.Stranger.OK("GET "+at, nil).Has(M{"title": "First", "finished": true})
	s.Stranger.OK("GET /tracks/"+track, nil).Has(M{"title": "Dusk", "season": 2})
	s.Stranger.OK("GET /tracks/"+track+"/playback", nil)

	judgeAlbum(s, album, "Misleading")
	ann.OK("GET /studio"+at, nil).Has(M{"title": "Second", "status": "published", "edit.status": "rejected", "edit.reason": "Misleading"})
	ann.OK("GET /studio"+at+"/tracks", nil).Has(M{"items.0.title": "Dawn", "items.0.edit.reason": "Misleading"})
	require.NotContains(t, string(s.Stranger.OK("GET "+at, nil).Has(M{"title": "First"}).Body), "Misleading")

	ann.OK("PATCH "+at, M{"intro": "**Bold** <script>alert(1)</script>"})
	ann.OK("DELETE /tracks/"+track+"/edit", nil)
	s.Restart()
	judgeAlbum(s, album, "")
	s.Stranger.OK("GET "+at, nil).Has(M{"title": "Second", "intro_html": "<p><strong>Bold</strong> </p>"})
	ann.OK("GET /studio/tracks/"+track, nil).Has(M{"title": "Dusk", "edit": ""})
}

func TestARejectionTellsTheCreatorWhy(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Admin.OK("PUT /admin/word-list", M{"words": []string{"casino"}})
	ann := untrustedCreator(s)
	album := ann.OK("POST /albums", M{"title": "Tips", "intro": "A ca**si**n&#111;"}).ID()
	require.Contains(t, ann.OK("POST /albums/"+album+"/publish", nil).Has(M{"status": "rejected"}).Str("reason"), "casino")
	track := ann.Upload(album, "Casino.wav", sitetest.Tone(time.Second)).Has(M{"status": "rejected"}).ID()
	require.Contains(t, string(ann.Fetch("GET /studio/albums/"+album).Is(200).Body), "which this site does not allow")

	ann.OK("PATCH /tracks/"+track, M{"title": "Cards"}).Has(M{"status": "in_review"})
	ann.OK("PATCH /albums/"+album, M{"intro": ""})
	ann.OK("POST /albums/"+album+"/publish", nil)
	judgeAlbum(s, album, "")
	s.Stranger.OK("GET /albums/"+album+"/tracks", nil).Has(M{"items.0.title": "Cards"})
}

func TestACoverIsPublicOnlyOnceItHasPassed(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ann := untrustedCreator(s)
	album, _ := reviewedAlbum(ann, M{"title": "Painted"})

	ann.Call("PUT /albums/"+album+"/cover", asImage([]byte("<svg/>"))).Refused(422, "unreadable_image")
	s.SignUp("bo").Call("PUT /albums/"+album+"/cover", asImage(sitetest.SmallImage())).Refused(403, "forbidden")
	ann.OK("PUT /albums/"+album+"/cover", asImage(sitetest.SmallImage())).Has(M{"edit.status": "in_review"})
	cover := "GET " + ann.OK("GET /studio/albums/"+album, nil).Str("cover_url")
	require.Equal(t, "no-store", ann.Fetch(cover).Is(200).Header.Get("Cache-Control"))
	s.Stranger.Fetch(cover).Is(404)
	s.Stranger.OK("GET /albums/"+album, nil).Has(M{"cover_url": ""})

	judgeAlbum(s, album, "")
	served := s.Stranger.Fetch("GET " + s.Stranger.OK("GET /albums/"+album, nil).Str("cover_url")).Is(200)
	require.Contains(t, served.Header.Get("Cache-Control"), "immutable")
	config, format, err := image.DecodeConfig(bytes.NewReader(served.Body))
	require.NoError(t, err)
	require.Equal(t, []any{"jpeg", 480, 480}, []any{format, config.Width, config.Height})
	s.Stranger.Fetch("HEAD" + cover[3:]).Is(200)

	s.Admin.OK("POST /albums/"+album+"/takedown", M{"reason": "Pirated"})
	s.Stranger.Fetch(cover).Is(404)
}

func TestBuyersKeepAnAlbumUntilItIsTakenDown(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	album, tracks := s.Publish(M{"title": "Kept", "access": "paid", "price": 500, "free_tracks": 1}, "One", "Two", "Three")
	bo := s.SignUp("bo").Credit(500)
	bo.Buy(album)
	at, playback := "/albums/"+album, "GET /tracks/"+tracks[1]+"/playback"

	s.Admin.OK("PATCH /tracks/"+tracks[2], M{"free": true})
	require.Equal(t, []string{"false", "true", "false"}, s.Stranger.OK("GET "+at+"/tracks", nil).Strings("items.#.locked"))
	s.Admin.Call("DELETE /tracks/"+tracks[1], nil).Refused(409, "has_buyers")
	s.Admin.Call("PATCH /tracks/"+tracks[1], M{"release_at": s.Now().Add(time.Hour)}).Refused(409, "has_buyers")
	s.Admin.Call("DELETE "+at, nil).Refused(409, "was_published")
	s.Advance(time.Minute)
	late := s.Admin.Upload(album, "Four.wav", sitetest.Tone(time.Second)).ID()
	s.Admin.OK("PATCH /tracks/"+late, M{"release_at": s.Now().Add(time.Hour)}).Has(M{"status": "scheduled"})
	s.Admin.OK("PATCH /tracks/"+late, M{"release_at": time.Time{}})
	s.Advance(25 * time.Hour)
	s.Admin.Call("DELETE /tracks/"+late, nil).Refused(409, "has_buyers")

	for _, hide := range []func(){
		func() { s.Admin.OK("PATCH "+at, M{"private": true}) },
		func() { s.Admin.OK("PATCH "+at, M{"private": false}); s.Admin.OK("POST "+at+"/unpublish", nil) },
	} {
		hide()
		s.Stranger.Call("GET "+at, nil).Refused(404, "no_such_album")
		s.Stranger.Call("GET /tracks/"+tracks[0], nil).Refused(404, "no_such_track")
		s.Stranger.OK("GET /albums", nil).Has(M{"items.#": 0})
		bo.OK(playback, nil)
	}
	s.Admin.OK("POST "+at+"/takedown", M{"reason": "Pirated"})
	bo.Call(playback, nil).Refused(404, "no_such_track")
	s.Admin.Call("PATCH "+at, M{"title": "Back"}).Refused(409, "taken_down")
}

func TestCategoriesShipAndAdministratorsEditThem(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Stranger.OK("GET /categories", nil).Has(M{"items.0.name.zh": "有声书", "items.0.pinned": true, "items.0.children.0.children.0.id": "mystery"})
	album, _ := s.Publish(M{"title": "Fog", "category_id": "mystery", "tag_ids": []string{"solo"}})
	at := "/albums/" + album
	s.Stranger.OK("GET "+at, nil).Has(M{"categories.#.id": `["audiobooks","fiction","mystery"]`, "tags.0.name.en": "Solo"})
	for query, count := range map[string]int{"audiobooks": 1, "fiction&tag=solo": 1, "fiction&tag=duet": 0, "podcasts": 0} {
		s.Stranger.OK("GET /albums?category="+query, nil).Has(M{"items.#": count})
	}
	s.Admin.Call("PATCH "+at, M{"tag_ids": []string{"daily"}}).Refused(422, "invalid")
	s.Admin.Call("PATCH "+at, M{"category_id": "none"}).Refused(422, "invalid")

	name := M{"en": "Sea"}
	s.SignUp("ann", access.Creator).Call("POST /categories", M{"name": name}).Refused(403, "forbidden")
	s.Admin.Call("POST /categories", M{"name": name, "parent_id": "mystery"}).Refused(422, "invalid")
	sea := s.Admin.OK("POST /categories", M{"name": name}).ID()
	s.Admin.Call("POST /categories", M{"name": M{"en": " sea"}}).Refused(409, "category_name_taken")
	s.Admin.OK("PATCH /categories/"+sea, M{"order": 0, "tag_groups": []M{{"name": M{"zh": "海域"}, "tags": []M{{"name": M{"en": "Cold"}}}}}})
	s.Stranger.OK("GET /categories", nil).Has(M{"items.0.id": sea, "items.0.tag_groups.0.tags.0.name.en": "Cold"})

	s.Admin.Call("DELETE /categories/mystery", nil).Refused(409, "category_in_use")
	s.Admin.OK("PATCH "+at, M{"category_id": sea})
	s.Admin.OK("DELETE /categories/mystery", nil)
	s.Restart()
	s.Stranger.OK("GET "+at, nil).Has(M{"categories.0.name.en": "Sea", "tags.#": 0})
	s.Stranger.OK("GET /albums?category=audiobooks", nil).Has(M{"items.#": 0})
	s.Stranger.Fetch("GET /categories/mystery").Is(404)
}

func TestAListenerAppliesToBeACreator(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ann, mod := s.SignUp("ann"), s.SignUp("mod", access.Moderator)
	at := "POST /creator-applications/" + ann.ID
	mod.Call(at+"/approve", nil).Refused(404, "no_such_application")

	ann.OK("PUT /me/creator-application", M{"pitch": "Sea stories"})
	ann.Call(at+"/approve", nil).Refused(403, "forbidden")
	mod.OK("GET /creator-applications", nil).Has(M{"items.0.pitch": "Sea stories"})
	mod.OK(at+"/decline", M{"reason": "Say more"})
	ann.OK("GET /me/creator-application", nil).Has(M{"status": "rejected", "reason": "Say more"})
	ann.Call("POST /albums", M{"title": "Mine"}).Refused(403, "forbidden")

	ann.OK("PUT /me/creator-application", M{"pitch": "Sea stories, read by me"})
	mod.OK(at+"/approve", nil)
	mod.OK("GET /creator-applications", nil).Has(M{"items.#": 0})
	ann.Call("POST /albums", M{"title": "Mine"}).Is(201)
	log, err := s.Admin.Run("events")
	require.NoError(t, err)
	require.NotContains(t, log, "Sea stories")
}

func TestAnEditorWorksOnAnAlbumButNotOnItsMoney(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ann, bo, cy := s.SignUp("ann", access.Creator), s.SignUp("bo"), s.SignUp("cy")
	album := ann.OK("POST /albums", M{"title": "Ours", "access": "paid", "price": 900}).ID()
	at := "/albums/" + album
	invite := func() M { return M{"token": ann.OK("POST "+at+"/invitations", nil).Str("token")} }
	first, spare := invite(), invite()

	bo.Call("GET /studio"+at, nil).Refused(403, "forbidden")
	bo.OK("POST /invitations/accept", first).Has(M{"album_id": album})
	cy.Call("POST /invitations/accept", first).Refused(404, "no_such_invitation")
	bo.OK("GET /studio/albums", nil).Has(M{"items.0.id": album, "items.0.terms": ""})
	track := bo.Upload(album, "One.wav", sitetest.Tone(time.Second)).Has(M{"status": "in_review"}).ID() // the owner's trust is not his
	for route, body := range map[string]any{
		"PUT " + at + "/terms": M{"access": "free"}, "PATCH /tracks/" + track: M{"free": true}, "PATCH " + at + "/tracks": M{"free": true},
		"POST " + at + "/invitations": nil, "DELETE " + at: nil, "PATCH " + at: M{"moved_to": "https://example.org/feed"},
	} {
		bo.Call(route, body).Refused(403, "forbidden")
	}
	bo.Fetch("GET /studio" + at + "/terms").Is(403)

	ann.OK("DELETE "+at+"/editors/"+bo.ID, nil)
	bo.Call("POST /invitations/accept", spare).Refused(404, "no_such_invitation")
	bo.Call("GET /tracks/"+track+"/playback", nil).Refused(404, "no_such_track")
	late := invite()
	s.Advance(6 * 24 * time.Hour)
	cy = s.LogIn("cy")
	s.Advance(2 * 24 * time.Hour)
	cy.Call("POST /invitations/accept", late).Refused(404, "no_such_invitation")
}

func TestTracksAreReorderedScheduledAndFoundByNumber(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	album, tracks := s.Publish(M{"title": "Serial"}, "第十章", "第二章", "第一章", "Extra")
	at := "/albums/" + album
	titles := func(query string) []string {
		return s.Stranger.OK("GET "+at+"/tracks"+query, nil).Strings("items.#.title")
	}

	s.Admin.OK("POST /tracks/"+tracks[3]+"/move", M{"number": 1})
	require.Equal(t, []string{"Extra", "第十章", "第二章", "第一章"}, titles(""))
	s.Admin.OK("DELETE /tracks/"+tracks[3], nil)
	s.Admin.OK("POST "+at+"/sort", M{"by": "title"})
	require.Equal(t, []string{"第二章", "第十章"}, titles("?from=2"))
	require.Equal(t, []string{"第二章", "第一章"}, titles("?from=2&newest=true"))
	s.Admin.Call("PUT "+at+"/track-order", M{"track_ids": []string{tracks[0], tracks[0]}}).Refused(422, "invalid")
	s.Admin.OK("PUT "+at+"/track-order", M{"from": 2, "track_ids": tracks[:2]})
	s.Stranger.OK("GET /tracks/"+tracks[0], nil).Has(M{"number": 2, "previous_id": tracks[2], "next_id": tracks[1]})

	edit := M{"from": 2, "title": "{nn} {title}", "release_at": s.Now().Add(time.Hour), "every_days": 1}
	for range 2 {
		s.Admin.OK("PATCH "+at+"/tracks", edit, "Idempotency-Key", "once").Has(M{"tracks": 2})
	}
	require.Equal(t, []string{"第一章"}, titles(""))
	s.Stranger.Call("GET /tracks/"+tracks[0]+"/playback", nil).Refused(404, "no_such_track")
	s.Restart()
	s.Advance(2 * time.Hour)
	s.Eventually("the second track is out", func() bool { return len(titles("")) == 2 })
	s.Admin.OK("PATCH /tracks/"+tracks[1], M{"release_at": time.Time{}}).Has(M{"status": "published"})
	require.Equal(t, []string{"第一章", "02 第十章", "03 第二章"}, titles(""))
	s.Stranger.OK("GET "+at, nil).Has(M{"track_count": 3})
}

func TestAnErasedCreatorsAlbumsLeaveTheShop(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ann := untrustedCreator(s)
	album, _ := reviewedAlbum(ann, M{"title": "Gone"})
	ann.OK("DELETE /me", M{"password": sitetest.Password})
	s.Stranger.Call("GET /albums/"+album, nil).Refused(404, "no_such_album")
}
