package catalog

import (
	"cmp"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"storyhall/commands"
	"storyhall/commands/review"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/problem"
)

// The limits of an album's tracks. With them the largest track, and the longest new order, each fit a commit.
const (
	MaxTracks       = 10_000
	MaxNotesRunes   = 20_000
	MaxChapters     = 3000
	maxChapterBytes = 96 << 10 // of all the titles together
)

// ErrAlbumFull refuses one track too many.
var ErrAlbumFull = problem.New(http.StatusConflict, "album_full", "An album holds at most 10,000 tracks.")

var errOwnerAlone = access.ErrForbidden.Withf("Only the album's owner decides which tracks are free.")

// AddedTrack is a new track, and where review left it.
type AddedTrack struct {
	ID string `json:"id"`
	Outcome
}

// AddTrack puts a track whose files are already stored at the end of an album. If the album has one from the same
// source, that is the answer.
func AddTrack(tx *commands.Tx, track events.TrackAdded) (AddedTrack, error) {
	a, err := openAlbum(tx, track.Album)
	if err != nil {
		return AddedTrack{}, err
	}
	id, found := ImportedTrack(tx, track.Album, track.Source)
	if !found {
		if a.AllTracks >= MaxTracks {
			return AddedTrack{}, ErrAlbumFull
		}
		if track, err = checkedTrack(track); err != nil {
			return AddedTrack{}, err
		}
		id = tx.NewID()
		tx.Emit(id, track)
		review.Request(tx, trackKind, id)
	}
	out, err := trackOutcome(tx, id)
	return AddedTrack{id, out}, err
}

func checkedTrack(t events.TrackAdded) (events.TrackAdded, error) {
	t.Title, t.ReleaseAt, t.PublishedAt = strings.TrimSpace(t.Title), t.ReleaseAt.UTC(), t.PublishedAt.UTC()
	t.Chapters = slices.SortedStableFunc(slices.Values(t.Chapters), func(a, b events.Chapter) int { return cmp.Compare(a.StartMS, b.StartMS) })
	switch {
	case t.Title == "" || utf8.RuneCountInString(t.Title) > 300:
		return t, problem.ErrInvalid.Withf("A track needs a title, of at most 300 characters.")
	case utf8.RuneCountInString(t.Notes) > MaxNotesRunes:
		return t, problem.ErrInvalid.Withf("A track's notes have at most %d characters.", MaxNotesRunes)
	case len(t.Chapters) > MaxChapters || chapterBytes(t.Chapters) > maxChapterBytes:
		return t, problem.ErrInvalid.Withf("A track has at most %d chapters, with %d KiB of titles.", MaxChapters, maxChapterBytes>>10)
	case t.ReleaseAt.Year() > 9000 || t.PublishedAt.Year() > 9000 || t.ReleaseAt.Year() < 0 || t.PublishedAt.Year() < 0:
		return t, problem.ErrInvalid.Withf("That date is too far off.")
	case t.Audio.Key == "" && !isWebAddress(t.Audio.URL):
		return t, problem.ErrInvalid.Withf("The address of linked audio must start with https:// or http://.")
	}
	return t, nil
}

func chapterBytes(chapters []events.Chapter) (size int) {
	for _, chapter := range chapters {
		size += len(chapter.Title)
	}
	return size
}

// OneTrack names the track of a command that needs nothing more.
type OneTrack struct {
	ID string `path:"id" json:"-"`
}

// ChangeTrack changes the parts of a track that it names.
type ChangeTrack struct {
	OneTrack
	Title     *string           `json:"title,omitempty" minLength:"1" maxLength:"300"`
	Notes     *string           `json:"notes,omitempty" maxLength:"20000" doc:"Markdown"`
	Chapters  *[]events.Chapter `json:"chapters,omitempty" maxItems:"3000"`
	Season    *int              `json:"season,omitempty" minimum:"0" maximum:"100000" doc:"0 for none"`
	Episode   *int              `json:"episode,omitempty" minimum:"0" maximum:"100000000" doc:"0 for none"`
	Free      *bool             `json:"free,omitempty" doc:"Whether anyone may hear it. Only the owner changes this"`
	ReleaseAt *time.Time        `json:"release_at,omitempty" doc:"Listeners don't see it before. A time in the past releases it"`

	// Files that are already stored. Replacing one keeps the track's id, and so its purchases and progress.
	Audio      *events.Audio `json:"-"`
	Cover      *string       `json:"-"`
	Transcript *string       `json:"-"`
}

// EditTrack decides ChangeTrack. Once a track has passed review, new words and files wait for it beside the old.
func EditTrack(tx *commands.Tx, c ChangeTrack) (Outcome, error) {
	t, a, err := openTrack(tx, c.ID)
	if err != nil {
		return Outcome{}, err
	}
	wanted, err := c.appliedTo(tx, t)
	switch {
	case err != nil:
		return Outcome{}, err
	case wanted.Free != t.Free && !tx.Actor.Owns(a.Owner):
		return Outcome{}, errOwnerAlone
	}
	changeTrack(tx, c.ID, t, wanted)
	return trackOutcome(tx, c.ID)
}

func changeTrack(tx *commands.Tx, id string, t album.Track, wanted events.TrackAdded) {
	if filed := trackFiling(wanted); filed != trackFiling(t.TrackAdded) {
		if tx.Emit(id, filed); t.Passed() {
			Release(tx, id)
		}
	}
	switch edit := difference(t.Latest().TrackAdded, wanted); {
	case edit == events.TrackEdit{}:
	case difference(t.TrackAdded, wanted) == events.TrackEdit{}:
		dropTrackEdit(tx, id)
	case t.Passed():
		tx.Emit(id, events.TrackEditProposed{TrackEdit: edit})
		review.Request(tx, trackKind, id)
	default:
		tx.Emit(id, events.TrackRevised{TrackEdit: edit})
		review.Request(tx, trackKind, id)
	}
}

// appliedTo returns the track as the command wants it, or why it can't be.
func (c ChangeTrack) appliedTo(tx *commands.Tx, t album.Track) (events.TrackAdded, error) {
	wanted := t.Latest().TrackAdded
	album.Set(&wanted.Title, c.Title)
	album.Set(&wanted.Notes, c.Notes)
	album.Set(&wanted.Chapters, c.Chapters)
	album.Set(&wanted.Audio, c.Audio)
	album.Set(&wanted.Cover, c.Cover)
	album.Set(&wanted.Transcript, c.Transcript)
	album.Set(&wanted.Season, c.Season)
	album.Set(&wanted.Episode, c.Episode)
	album.Set(&wanted.Free, c.Free)
	album.Set(&wanted.ReleaseAt, c.ReleaseAt)
	if wanted.ReleaseAt.After(tx.Now) && bought(tx, t) {
		return wanted, ErrBought
	}
	return checkedTrack(wanted)
}

func trackFiling(t events.TrackAdded) events.TrackFiled {
	return events.TrackFiled{Season: t.Season, Episode: t.Episode, Free: t.Free, ReleaseAt: t.ReleaseAt.UTC()}
}

// difference returns the edit that makes one track of another, so that a new title does not log the chapters again.
func difference(from, to events.TrackAdded) events.TrackEdit {
	return events.TrackEdit{
		Title: changed(from.Title, to.Title), Notes: changed(from.Notes, to.Notes),
		// A list that was emptied must be logged as [], since null would read as no change.
		Chapters: changed(append([]events.Chapter{}, from.Chapters...), append([]events.Chapter{}, to.Chapters...)),
		Cover:    changed(from.Cover, to.Cover), Transcript: changed(from.Transcript, to.Transcript), Audio: changed(from.Audio, to.Audio),
	}
}

func changed[T any](from, to T) *T {
	if reflect.DeepEqual(from, to) {
		return nil
	}
	return &to
}

// DropTrackEdit forgets a track's edit that has not passed review.
func DropTrackEdit(tx *commands.Tx, c OneTrack) error {
	if Tracks.Get(tx, c.ID).Proposed != nil {
		dropTrackEdit(tx, c.ID)
	}
	return nil
}

func dropTrackEdit(tx *commands.Tx, id string) {
	tx.Emit(id, events.TrackEditDropped{})
	review.Withdraw(tx, trackKind, id)
}

// DeleteTrack does away with a track that nobody has bought.
func DeleteTrack(tx *commands.Tx, c OneTrack) error {
	t, _, err := openTrack(tx, c.ID)
	switch {
	case err != nil:
		return err
	case bought(tx, t):
		return ErrBought
	}
	ReleaseTimer.Cancel(tx, c.ID)
	review.Withdraw(tx, trackKind, c.ID)
	tx.Emit(c.ID, events.TrackDeleted{Album: t.Album})
	return nil
}

func trackOutcome(tx *commands.Tx, id string) (Outcome, error) {
	err := tx.Settle()
	t := Tracks.Get(tx, id)
	return Outcome{t.Status, t.Reason, t.Proposed.Standing()}, err
}
