package scenarios_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/internal/access"
	"storyhall/internal/moderation/moderationtest"
	"storyhall/test/sitetest"
)

func reviewQueue(s *sitetest.Site) *sitetest.Answer { return s.Admin.OK("GET /admin/reviews", nil) }

func verdictOn(by *sitetest.User, id, verdict, reason string) *sitetest.Answer {
	return by.Call("POST /admin/reviews/verdicts", M{"ids": []string{id}, "verdict": verdict, "reason": reason})
}

func TestReviewKeepsWorkPrivateUntilAModeratorApproves(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ann, mo := s.NewCreator("ann"), s.SignUp("mod", access.Moderator)
	album := ann.OK("POST /albums", M{"title": "First"}).ID()
	sound := sitetest.Tone(time.Second)
	track := ann.Upload(album, "one.wav", sound).Is(201).Has(M{"status": "in_review"}).ID()
	ann.OK("POST /albums/"+album+"/publish", nil).Has(M{"status": "in_review"})
	s.Stranger.Call("GET /albums/"+album, nil).Is(404)
	ann.Call("GET /admin/reviews", nil).Is(403)

	s.Restart()
	queue := mo.OK("GET /admin/reviews", nil).Has(M{"total": 2, "items.0.item_id": track, "items.1.texts.0": "First", "items.1.author.id": ann.ID})
	require.Equal(t, sound, mo.Fetch("GET "+queue.Str("items.0.audio.0.url")).Body)
	verdictOn(ann, queue.Str("items.1.id"), "approve", "").Is(403)
	verdictOn(mo, queue.Str("items.0.id"), "reject", " ").Refused(422, "invalid")
	verdictOn(mo, queue.Str("items.0.id"), "reject", "Only a beep").Is(200)
	verdictOn(mo, queue.Str("items.0.id"), "approve", "").Refused(409, "case_closed")
	verdictOn(mo, queue.Str("items.1.id"), "approve", "").Is(200)
	s.Stranger.OK("GET /albums/"+album, nil).Has(M{"track_count": 0})
	ann.OK("PATCH /tracks/"+track, M{}).Has(M{"status": "rejected", "reason": "Only a beep"})

	// A verdict on an edit that has been superseded applies to nothing, and the published version stays up.
	ann.OK("PATCH /albums/"+album, M{"title": "Harmless"})
	seen := reviewQueue(s).Str("items.0.id")
	ann.OK("PATCH /albums/"+album, M{"title": "Unseen"})
	verdictOn(mo, seen, "approve", "").Refused(409, "case_closed")
	s.Stranger.OK("GET /albums/"+album, nil).Has(M{"title": "First"})
	reviewQueue(s).Has(M{"total": 1, "items.0.texts.0": "Unseen"})
	ann.OK("DELETE /albums/"+album+"/edit", nil)
	reviewQueue(s).Has(M{"total": 0})

	mo.OK("PUT /admin/trusted/"+ann.ID, nil)
	mo.OK("GET /admin/trusted", nil).Has(M{"items.0.id": ann.ID})
	mo.Call("PUT /admin/trusted/nobody", nil).Refused(404, "no_such_user")
	ann.Upload(album, "two.wav", sound).Has(M{"status": "published"})
}

func TestReviewByTheWordListHoldsForEveryone(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	words := []string{" 赌博 ", "", "赌博"}
	for i := range 19_990 {
		words = append(words, fmt.Sprint("违禁词语", i))
	}
	s.Admin.OK("PUT /admin/word-list", M{"words": words})
	s.Admin.OK("GET /admin/word-list", nil).Has(M{"words.#": 19_991, "words.0": "赌博"})
	s.Admin.Call("PUT /admin/word-list", M{"words": []string{strings.Repeat("长", 101)}}).Refused(422, "invalid")
	album := s.Admin.OK("POST /albums", M{"title": "網上賭 博"}).ID()
	require.Contains(t, s.Admin.OK("POST /albums/"+album+"/publish", nil).Has(M{"status": "rejected"}).Str("reason"), "赌博")
	s.Admin.OK("PUT /admin/word-list", M{"words": []string{}})
	s.Admin.OK("POST /albums/"+album+"/publish", nil).Has(M{"status": "published"})
}

func TestReviewOfAWholeAlbumLeavesWhatCameLater(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ann := s.NewCreator("ann")
	album, draft := ann.OK("POST /albums", M{"title": "Long"}).ID(), ann.OK("POST /albums", M{"title": "Draft"}).ID()
	sound := sitetest.Tone(10 * time.Millisecond)
	for range 120 {
		ann.Upload(album, "part.wav", sound).Is(201)
	}
	ann.OK("POST /albums/"+album+"/publish", nil)
	ann.Upload(draft, "other.wav", sound)
	s.Admin.OK("GET /admin/reviews/albums", nil).Has(M{"items.#": 2, "items.0.title": "Long", "items.0.waiting": 121})
	through := s.Admin.OK("GET /admin/reviews?album="+album, nil).Int("through")
	late := ann.Upload(album, "late.wav", sound).ID()

	s.Admin.OK("POST /admin/reviews/albums/"+album+"/verdicts", M{"verdict": "approve", "through": through}).Has(M{"decided": 121})
	s.Stranger.OK("GET /albums/"+album, nil).Has(M{"track_count": 120})
	ann.OK("DELETE /albums/"+draft, nil)
	reviewQueue(s).Has(M{"total": 1, "items.0.item_id": late})
}

func TestReviewByTencentCloud(t *testing.T) {
	t.Parallel()
	mock := moderationtest.Start(t)
	s := sitetest.Start(t, append(mock.Flags(), "--first-retry", "1ms")...)
	s.Admin.OK("PUT /admin/settings", M{"name": "Hall", "currency": "CNY", "time_zone": "UTC", "public_url": s.URL})
	ann := s.NewCreator("ann")
	album := ann.OK("POST /albums", M{"title": "Stories"}).ID()
	ann.OK("PUT /albums/"+album+"/cover", greySquare(600))
	mock.Fail("TextModeration", "RequestLimitExceeded", "502", "InternalError.ErrTextTimeOut")
	mock.Fail("ImageModeration", "ResourceUnavailable.ModelCallFailed")
	ann.OK("POST /albums/"+album+"/publish", nil).Has(M{"status": "in_review"})
	s.Eventually("the album passes", func() bool { return s.Stranger.Call("GET /albums/"+album, nil).Status == 200 })
	require.Equal(t, []int{5, 2}, []int{mock.Calls("TextModeration"), mock.Calls("ImageModeration")})

	// outcome uploads a track, and returns its status or, if it is left to the moderators, why.
	outcome := func(title, heard string) (result string) {
		track := ann.Upload(album, title+".wav", append(sitetest.Tone(time.Second), heard...)).ID()
		s.Eventually("a verdict on "+title+heard, func() bool {
			s.Advance(5 * time.Second)
			a, queued := ann.OK("PATCH /tracks/"+track, M{}), reviewQueue(s).Get(`items.#(item_id=="`+track+`")`)
			if result = a.Str("status") + " " + a.Str("reason"); queued.Exists() {
				result = queued.Get("cause").Str + " " + queued.Get("detail").Str
			}
			return result != "in_review "
		})
		return result
	}
	require.Equal(t, "published ", outcome("fine", ""))
	require.Equal(t, "rejected The automatic check rejected this (audio: Abuse).", outcome("fine", "[block]"))
	require.Equal(t, "rejected 未通过自动审核（text: Abuse）。", outcome("坏[block]", ""))
	require.Equal(t, "doubted audio: Ad", outcome("fine", "[review]"))
	require.Equal(t, "unjudged audio: no judgement DECODE_ERROR", outcome("fine", "[broken]"))
	require.Equal(t, "unjudged text: no judgement", outcome("[silent]", ""))
	mock.Fail("CreateAudioModerationTask", "Item")
	require.Equal(t, "unjudged audio: no judgement InvalidParameter", outcome("fine", ""))
	mock.Fail("TextModeration", "UnauthorizedOperation.Unauthorized")
	require.Contains(t, outcome("fine", ""), "unjudged Tencent Cloud refuses this account")
	s.Admin.OK("GET /admin/dead-letters", nil).Has(M{"items.0.kind": "review.screen"})
	s.Stranger.OK("GET /albums/"+album, nil).Has(M{"track_count": 1})

	// A task outlives a restart, and is not started twice.
	tasks := mock.Calls("CreateAudioModerationTask")
	polls := mock.Calls("DescribeTaskDetail")
	ann.Upload(album, "patient.wav", sitetest.Tone(time.Second))
	s.Eventually("a poll", func() bool { s.Advance(time.Second); return mock.Calls("DescribeTaskDetail") > polls })
	s.Restart()
	s.Eventually("the track passes", func() bool {
		s.Advance(5 * time.Second)
		return s.Stranger.OK("GET /albums/"+album, nil).Int("track_count") == 2
	})
	require.Equal(t, tasks+1, mock.Calls("CreateAudioModerationTask"))
}
