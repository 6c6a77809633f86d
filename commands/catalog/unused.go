package catalog

import (
	"slices"
	"time"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/store"
)

// The steps that delete the files which an album, their subject, no longer uses.
const (
	SweepDue    commands.Timer            = "catalog.sweep"
	DeleteFiles commands.Effect[[]string] = "catalog.delete-files"
)

const (
	sweepGrace     = 24 * time.Hour // for those who are still listening to the old audio
	filesPerCommit = 1000
)

// albumFiles holds the keys of the audio, previews and transcripts that each album's tracks have or had.
var albumFiles = store.NewSets(commands.Schema, "album-files")

// refitted marks the tracks that were given a file after their first, as only those can leave one unused.
var refitted = store.NewDocs[bool](commands.Schema, "refitted")

func init() {
	keep := func(s *commands.State, album string, keys ...string) {
		for _, key := range present(keys...) {
			albumFiles.Add(s, album, key)
		}
	}
	edited := func(s *commands.State, track string, edit events.TrackEdit) {
		var t events.TrackAdded
		album.Set(&t.Audio, edit.Audio)
		album.Set(&t.Transcript, edit.Transcript)
		keep(s, Tracks.Get(s, track).Album, t.Audio.Key, t.Transcript)
		if edit.Audio != nil || edit.Transcript != nil {
			refitted.Put(s, track, true)
		}
	}
	commands.Fold(func(s *commands.State, _ *events.Event, d events.TrackAdded) {
		keep(s, d.Album, d.Audio.Key, d.Transcript)
	})
	commands.Fold(func(s *commands.State, e *events.Event, d events.TrackRevised) { edited(s, e.Subject, d.TrackEdit) })
	commands.Fold(func(s *commands.State, e *events.Event, d events.TrackEditProposed) {
		edited(s, e.Subject, d.TrackEdit)
	})
	commands.Fold(func(s *commands.State, e *events.Event, d events.TrackClipped) {
		keep(s, Tracks.Get(s, e.Subject).Album, d.Audio.Key)
		refitted.Put(s, e.Subject, true)
	})
	commands.Fold(func(s *commands.State, e *events.Event, d events.FilesReleased) {
		for _, key := range d.Keys {
			albumFiles.Remove(s, e.Subject, key)
		}
	})
}

// PlanSweep has an album's unused files deleted, no sooner than sweepGrace from now.
func PlanSweep(tx *commands.Tx, id string) {
	if due, set := SweepDue.Due(tx, id); id != "" && (!set || due.Before(tx.Now.Add(sweepGrace))) {
		SweepDue.Set(tx, id, tx.Now.Add(2*sweepGrace))
	}
}

// PlanSweepAfterEdit is PlanSweep for the album of a track that may have let go of a file.
func PlanSweepAfterEdit(tx *commands.Tx, track string) error {
	if refitted.Has(tx, track) {
		PlanSweep(tx, Tracks.Get(tx, track).Album)
	}
	return nil
}

// Sweep answers SweepDue.
func Sweep(tx *commands.Tx, id string) error {
	used := map[string]bool{}
	for member := range AllTracks.All(tx, id) {
		t := Tracks.Get(tx, store.ID(member))
		for _, key := range []string{t.Audio.Key, t.Transcript, t.Preview.Audio.Key, t.Latest().Audio.Key, t.Latest().Transcript} {
			used[key] = true
		}
	}
	unused := slices.DeleteFunc(slices.Collect(albumFiles.All(tx, id)), func(key string) bool { return used[key] })
	if len(unused) > filesPerCommit {
		unused = unused[:filesPerCommit]
		SweepDue.Set(tx, id, tx.Now.Add(time.Second))
	}
	if len(unused) > 0 {
		tx.Emit(id, events.FilesReleased{Keys: unused})
	}
	return nil
}
