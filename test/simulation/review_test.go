package simulation_test

import (
	"cmp"
	"slices"

	"github.com/stretchr/testify/require"

	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/commands/review"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/docket"
	"storyhall/internal/moderation"
	"storyhall/internal/store"
	"storyhall/projections"
	catalogviews "storyhall/projections/catalog"
	reviewviews "storyhall/projections/review"
)

// playProvider finishes one owed effect of each kind, with a finding.
func playProvider(tx *commands.Tx, outcome moderation.Outcome) (err error) {
	for _, kind := range []string{string(review.Screen), string(review.Submit), string(review.Poll)} {
		for _, owed := range commands.OwedEffects(tx, kind, "", 1) {
			err = cmp.Or(err, owed.Finish(tx, func(tx *commands.Tx) error {
				if _, open := review.WithProvider(tx, owed.Subject); open && kind == string(review.Submit) {
					tx.Emit(owed.Subject, events.ReviewTaskStarted{Task: "task"})
				} else if kind == string(review.Screen) && outcome != moderation.Running {
					review.Report(tx, owed.Subject, 0, moderation.Finding{Outcome: outcome})
				} else {
					review.Report(tx, owed.Subject, 1, moderation.Finding{Outcome: outcome})
				}
				return tx.Settle()
			}))
		}
	}
	return err
}

func init() {
	// An untrusted user adds and retitles tracks. No track with the listed word, or that a moderator saw as "bad", may come out.
	titles := []string{"good", "bad", "listed"}
	often(3, func(w *world, tx *commands.Tx) error {
		id, title := w.pick("album"), titles[w.IntN(len(titles))]
		if err := review.ChangeWords(tx, review.WordList{Words: []string{"listed"}}); err != nil || !catalog.Albums.Has(tx, id) {
			return err
		}
		if as(tx, w.user(), access.Creator); w.IntN(2) == 0 {
			_, err := catalog.EditTrack(tx, catalog.ChangeTrack{OneTrack: catalog.OneTrack{ID: w.pick("reviewed track")}, Title: &title})
			return err
		}
		track, err := catalog.AddTrack(tx, events.TrackAdded{Album: id, Title: title, Audio: events.Audio{Key: "r/audio.mp3", DurationMS: 1000}})
		w.remember("reviewed track", track.ID)
		return err
	})
	// A moderator reads the queue, and gives verdicts on it later, when it may have changed.
	often(2, func(w *world, tx *commands.Tx) error {
		for _, member := range review.Docket.Queue.Range(tx, docket.Whole, store.Range{Limit: 5}) {
			c, verdict := review.Docket.Cases.Get(tx, store.ID(member)), "approve"
			if slices.Contains(c.Evidence.Open(tx).Texts, "bad") {
				verdict = "reject"
			}
			w.remember(verdict, c.Case)
		}
		return nil
	})
	often(3, func(w *world, tx *commands.Tx) error {
		verdict := []string{"approve", "reject"}[w.IntN(2)]
		_, err := review.Decide(asAdmin(tx), review.DecideCases{
			IDs: []string{w.pick(verdict), w.pick(verdict)}, Verdict: review.Verdict{Verdict: verdict, Reason: "bad"},
		})
		return err
	})
	// The provider is there for one track at a time, and never passes what is bad.
	often(1, func(w *world, tx *commands.Tx) error {
		_ = review.UseProvider(tx, true)
		_, err := catalog.AddTrack(as(tx, w.user()), events.TrackAdded{Album: w.pick("album"), Title: "good", Audio: events.Audio{Key: "p/audio.mp3", DurationMS: 1000}})
		return cmp.Or(err, review.UseProvider(tx, false))
	})
	often(2, func(w *world, tx *commands.Tx) error {
		return playProvider(tx, []moderation.Outcome{moderation.Pass, moderation.Pass, moderation.Running, moderation.Doubt, moderation.Block, moderation.Unjudged}[w.IntN(6)])
	})

	checks = append(checks, func(w *world, r *projections.Reader) {
		for _, id := range w.known["reviewed track"] {
			t := catalogviews.Tracks.Get(r, id)
			if t.Passed() {
				require.NotContains(w.t, titles[1:], t.Title)
			}
			_, open := reviewviews.Docket.Of(r, "track", id)
			if catalogviews.Albums.Get(r, t.Album).Status != album.Removed {
				require.Equal(w.t, t.Status == album.InReview || t.Proposed.Waits(), open, "a track waits exactly while it has a case")
			}
		}
		queue := slices.Collect(reviewviews.Docket.Queue.All(r, docket.Whole))
		require.Len(w.t, queue, reviewviews.Docket.Waiting.Get(r, docket.Whole))
	})
}
