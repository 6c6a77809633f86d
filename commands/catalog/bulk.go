package catalog

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"storyhall/commands"
	"storyhall/commands/site"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/httpapi"
	"storyhall/internal/problem"
	"storyhall/internal/store"
)

// BulkTimer takes up an edit of many tracks that its request left unfinished.
const BulkTimer commands.Timer = "bulk-edit"

const (
	bulkGrace = 5 * time.Second
	// A page ends when its tracks might have logged this much: their events, and their words if review logs those.
	bulkPageBytes  = 160 << 10
	bulkTrackBytes = 2 << 10
)

// ErrBulkUnderWay refuses a second edit of many tracks while the first is being made.
var ErrBulkUnderWay = problem.New(http.StatusConflict, "bulk_edit_under_way", "Another edit of this album's tracks is still being made.")

type bulkJob struct {
	events.BulkEditStarted
	By string
}

// Both are by album. The count is apart so that a page does not write the long list again.
var (
	bulkJobs = store.NewDocs[bulkJob](commands.Schema, "bulk-edit")
	bulkDone = store.NewDocs[int](commands.Schema, "bulk-edit-done")
)

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.BulkEditStarted) {
		bulkJobs.Put(s, e.Subject, bulkJob{d, e.Actor})
	})
	commands.Fold(func(s *commands.State, e *events.Event, d events.BulkEditAdvanced) {
		if bulkDone.Put(s, e.Subject, d.Done); d.Done == len(bulkJobs.Get(s, e.Subject).Tracks) {
			bulkJobs.Delete(s, e.Subject)
			bulkDone.Delete(s, e.Subject)
		}
	})
}

// EditTracks makes one change to a run of an album's tracks.
type EditTracks struct {
	OneAlbum
	From int `json:"from,omitempty" minimum:"1" maximum:"100000" doc:"The first track's number; 1 by default"`
	To   int `json:"to,omitempty" minimum:"1" maximum:"100000" doc:"The last track's number; the album's last by default"`
	events.BulkEdit
}

// Edited says how far an edit reached.
type Edited struct {
	Tracks int `json:"tracks"`
}

// StartBulkEdit decides EditTracks. If any track would refuse the edit, none gets it.
func StartBulkEdit(tx *commands.Tx, c EditTracks) (Edited, error) {
	a, err := openAlbum(tx, c.ID)
	switch {
	case err != nil:
		return Edited{}, err
	case bulkJobs.Has(tx, c.ID):
		return Edited{}, ErrBulkUnderWay
	case c.Free != nil && !tx.Actor.Owns(a.Owner):
		return Edited{}, errOwnerAlone
	case c.Title+c.Find == "" && c.Season == nil && c.Episode == nil && c.Free == nil && c.ReleaseAt == nil:
		return Edited{}, problem.ErrInvalid.Withf("Say what to change.")
	}
	tracks := tables.Span(tx, c.ID, cmp.Or(c.From, 1), cmp.Or(c.To, a.AllTracks))
	if len(tracks) == 0 {
		return Edited{}, problem.ErrInvalid.Withf("The album has no tracks with those numbers.")
	}
	zone := site.Settings(tx).Zone()
	for i, id := range tracks {
		t := Tracks.Get(tx, id)
		if _, err := bulkChange(c.BulkEdit, i, t, zone).appliedTo(tx, t); err != nil {
			return Edited{}, problem.From(err).Withf("Track %d: %v", t.Number, err)
		}
	}
	tx.Emit(c.ID, events.BulkEditStarted{Edit: c.BulkEdit, Tracks: tracks})
	BulkTimer.Set(tx, c.ID, tx.Now.Add(bulkGrace))
	return Edited{len(tracks)}, nil
}

// bulkChange returns the edit's change to its i-th track.
func bulkChange(e events.BulkEdit, i int, t album.Track, zone *time.Location) ChangeTrack {
	title := t.Latest().Title
	if e.Find != "" {
		title = strings.TrimSpace(strings.ReplaceAll(title, e.Find, e.Replace))
	}
	title = strings.NewReplacer(
		"{title}", title, "{n}", strconv.Itoa(t.Number),
		"{nn}", fmt.Sprintf("%02d", t.Number), "{nnn}", fmt.Sprintf("%03d", t.Number), "{nnnn}", fmt.Sprintf("%04d", t.Number),
	).Replace(cmp.Or(e.Title, "{title}"))
	c := ChangeTrack{Title: &title, Season: e.Season, Free: e.Free}
	if e.Episode != nil {
		c.Episode = new(*e.Episode + i)
	}
	if e.ReleaseAt != nil {
		c.ReleaseAt = new(e.ReleaseAt.In(zone).AddDate(0, 0, i/max(e.AtATime, 1)*e.EveryDays))
	}
	return c
}

// continueBulkEdit makes the next page of an album's edit. It passes over a track that has since gone, or can no
// longer take the change.
func continueBulkEdit(tx *commands.Tx, id string) (more bool) {
	job, found := bulkJobs.Find(tx, id)
	if !found {
		return false
	}
	tx.Actor = access.Actor{ID: job.By} // review asks who wrote the new titles
	done, zone := bulkDone.Get(tx, id), site.Settings(tx).Zone()
	for size := 0; done < len(job.Tracks) && size < bulkPageBytes; done++ {
		t, _, err := openTrack(tx, job.Tracks[done])
		if err != nil {
			continue
		}
		if wanted, err := bulkChange(job.Edit, done, t, zone).appliedTo(tx, t); err == nil {
			changeTrack(tx, job.Tracks[done], t, wanted)
			size += bulkTrackBytes + len(wanted.Notes) + chapterBytes(wanted.Chapters)
		}
	}
	if tx.Emit(id, events.BulkEditAdvanced{Done: done}); done == len(job.Tracks) {
		BulkTimer.Cancel(tx, id)
	}
	return done < len(job.Tracks)
}

// ResumeBulkEdit answers BulkTimer.
func ResumeBulkEdit(tx *commands.Tx, id string) error {
	if continueBulkEdit(tx, id) {
		BulkTimer.Set(tx, id, tx.Now.Add(time.Millisecond))
	}
	return nil
}

// prepareBulkEdit has the request make the pages itself, so that its answer means they are done.
func prepareBulkEdit(r *commands.Request, c EditTracks) (commands.Decision[Edited], error) {
	r.Accepted = func(w http.ResponseWriter) {
		for more := true; more; {
			position, err := r.Writer.Do(func(tx *commands.Tx) error { more = continueBulkEdit(tx, c.ID); return nil })
			if err != nil {
				return // the timer goes on with it
			}
			w.Header().Set(httpapi.PositionHeader, strconv.FormatUint(position, 10))
		}
	}
	return func(tx *commands.Tx) (Edited, error) { return StartBulkEdit(tx, c) }, nil
}
