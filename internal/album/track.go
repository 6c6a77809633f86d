package album

import (
	"cmp"
	"path"
	"time"

	"storyhall/events"
	"storyhall/internal/audio"
)

// Track is a track. What it says is what listeners see, once it is released.
type Track struct {
	events.TrackAdded
	Proposed *Proposal[events.TrackEdit] `json:",omitempty"`
	Preview  events.Preview              `json:",omitzero"`

	Status     Status
	Reason     string    `json:",omitempty"`
	Submitter  string    `json:",omitempty"` // who last asked for review
	ReleasedAt time.Time `json:",omitzero"`
	// Number is its place among all the album's tracks, from 1. Listeners see a gap where one is not released.
	Number int `json:",omitempty"`
}

func (t *Track) apply(e *events.Event) {
	switch d := e.Data.(type) {
	case events.TrackAdded:
		t.TrackAdded, t.Status, t.Submitter = d, InReview, e.Actor
	case events.TrackRevised:
		t.revise(d.TrackEdit)
		t.Status, t.Reason, t.Submitter = InReview, "", e.Actor
	case events.TrackEditProposed:
		t.Proposed, t.Submitter = &Proposal[events.TrackEdit]{Edit: t.stack(d.TrackEdit), Status: InReview}, e.Actor
	case events.TrackEditApproved:
		t.revise(t.Proposed.Edit)
		t.Proposed = nil
	case events.TrackEditRejected:
		t.Proposed = &Proposal[events.TrackEdit]{t.Proposed.Edit, Rejected, d.Reason}
	case events.TrackEditDropped:
		t.Proposed = nil
	case events.TrackFiled:
		t.Season, t.Episode, t.Free, t.ReleaseAt = d.Season, d.Episode, d.Free, d.ReleaseAt
	case events.TrackScheduled:
		t.Status = Scheduled
	case events.TrackReleased:
		t.Status, t.ReleasedAt = Published, e.Time
	case events.TrackRejected:
		t.Status, t.Reason = Rejected, d.Reason
	case events.TrackClipped:
		t.Preview = d.Preview
	}
}

// stack lays an edit over the one that is proposed.
func (t Track) stack(e events.TrackEdit) events.TrackEdit {
	if t.Proposed == nil {
		return e
	}
	p := t.Proposed.Edit
	return events.TrackEdit{
		Title: cmp.Or(e.Title, p.Title), Notes: cmp.Or(e.Notes, p.Notes), Chapters: cmp.Or(e.Chapters, p.Chapters),
		Cover: cmp.Or(e.Cover, p.Cover), Transcript: cmp.Or(e.Transcript, p.Transcript), Audio: cmp.Or(e.Audio, p.Audio),
	}
}

func (t *Track) revise(e events.TrackEdit) {
	Set(&t.Title, e.Title)
	Set(&t.Notes, e.Notes)
	Set(&t.Chapters, e.Chapters)
	Set(&t.Cover, e.Cover)
	Set(&t.Transcript, e.Transcript)
	Set(&t.Audio, e.Audio)
}

// Set applies one field of an edit, which is nil to leave things as they are.
func Set[T any](field, edit *T) {
	if edit != nil {
		*field = *edit
	}
}

// Latest returns the track as it will be if its proposed edit passes. That is for the album's staff alone.
func (t Track) Latest() Track {
	if t.Proposed != nil {
		t.revise(t.Proposed.Edit)
	}
	return t
}

// Passed reports whether the track has passed review.
func (t Track) Passed() bool { return t.Status == Published || t.Status == Scheduled }

// Clippable reports whether a preview can be cut from the track's audio. Linked audio never can.
func (t Track) Clippable() bool { return audio.CanClip(path.Ext(t.Audio.Key)) }

// Date returns when the track first came out, here or where it was imported from.
func (t Track) Date() time.Time {
	if t.PublishedAt.IsZero() {
		return t.ReleasedAt
	}
	return t.PublishedAt
}
