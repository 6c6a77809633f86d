package catalog

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/audio"
	"storyhall/internal/media"
	"storyhall/internal/problem"
)

const (
	maxFormParts = 16
	maxTimeBytes = 64
)

var errForm = problem.ErrInvalid.Withf("Send a multipart form with one file in the field “file”, and optionally a “title” and a “release_at”.")

var trackForm = commands.Takes("multipart/form-data", &huma.Schema{
	Type: huma.TypeObject, Required: []string{"file"},
	Properties: map[string]*huma.Schema{
		"file":       {Type: huma.TypeString, Format: "binary", Description: "Up to 4 GiB"},
		"title":      {Type: huma.TypeString, MaxLength: new(maxTitleRunes), Description: "For a new track, by default the file's tag, or else its name"},
		"release_at": {Type: huma.TypeString, Format: "date-time", Description: "For a new track: listeners don't see it before"},
	},
})

// Uploads stores audio.
type Uploads struct{ Media *media.Library }

// Delivery says what a file of audio is for: a new track of an album or, if it names one, an old track.
type Delivery struct {
	Album, Track string
	Name, Title  string
	ReleaseAt    time.Time
}

// admit checks that the actor may make the delivery now, fills in its album, and returns that album's language.
func (d *Delivery) admit(tx *commands.Tx) (lang string, err error) {
	if d.Track != "" {
		if err := TrackEditor.Check(tx, d.Track); err != nil {
			return "", err
		}
		d.Album = Tracks.Get(tx, d.Track).Album
	}
	a, err := openAlbum(tx, d.Album)
	if err == nil && d.Track == "" && a.AllTracks >= MaxTracks {
		err = ErrAlbumFull
	}
	return a.Lang, cmp.Or(mayEdit(tx, d.Album), err)
}

// deliver stores a file, and returns the decision that gives it to its track. Of two with one source, one is added.
func (u Uploads) deliver(r *commands.Request, d Delivery, file Recording, source string) (commands.Decision[AddedTrack], audio.Info, error) {
	track, info, err := StoreAudio(r.Context(), u.Media, r.Writer.Now(), file)
	if err != nil {
		return nil, info, err
	}
	track.Title, track.Source, track.ReleaseAt = cmp.Or(d.Title, track.Title), source, d.ReleaseAt
	r.Abandoned = func() { u.Media.Discard(context.WithoutCancel(r.Context()), track.Audio.Key) }
	return func(tx *commands.Tx) (AddedTrack, error) {
		if _, err := d.admit(tx); err != nil {
			return AddedTrack{}, err
		}
		if d.Track == "" {
			return AddTrack(tx, track)
		}
		out, err := EditTrack(tx, replacement(tx, d, track))
		return AddedTrack{d.Track, out}, err
	}, info, nil
}

// replacement gives a track new audio. It keeps its cover, and those of its chapters that still fit unless the file
// brings its own.
func replacement(tx *commands.Tx, d Delivery, file events.TrackAdded) ChangeTrack {
	old := Tracks.Get(tx, d.Track).Latest()
	if file.Chapters == nil {
		file.Chapters = slices.DeleteFunc(slices.Clone(old.Chapters), func(c events.Chapter) bool { return c.StartMS >= file.Audio.DurationMS })
	}
	return ChangeTrack{
		OneTrack: OneTrack{d.Track}, Title: new(cmp.Or(d.Title, old.Title)), Cover: new(cmp.Or(old.Cover, file.Cover)),
		Audio: &file.Audio, Chapters: &file.Chapters,
	}
}

func (u Uploads) addTrack(r *commands.Request, c OneAlbum) (commands.Decision[AddedTrack], error) {
	return u.takeForm(r, Delivery{Album: c.ID})
}

func (u Uploads) replaceAudio(r *commands.Request, c OneTrack) (commands.Decision[AddedTrack], error) {
	return u.takeForm(r, Delivery{Track: c.ID})
}

func (u Uploads) takeForm(r *commands.Request, d Delivery) (commands.Decision[AddedTrack], error) {
	var lang string
	if err := r.Read(func(tx *commands.Tx) (err error) { lang, err = d.admit(tx); return err }); err != nil {
		return nil, err
	}
	file, err := u.readForm(r, &d)
	if file != nil {
		defer file.Remove()
	}
	if err != nil {
		return nil, err
	}
	r.Content = file.SHA256 + d.ReleaseAt.String() + d.Title
	decide, _, err := u.deliver(r, d, Recording{file, d.Name, d.Album, lang}, "")
	return decide, err
}

// readForm streams the form, so that the file is never in memory.
func (u Uploads) readForm(r *commands.Request, d *Delivery) (file *media.Spooled, _ error) {
	parts, err := r.HTTP.MultipartReader()
	if err != nil {
		return nil, errForm
	}
	for range maxFormParts {
		part, err := parts.NextPart()
		switch {
		case errors.Is(err, io.EOF) && file != nil:
			return file, nil
		case err != nil:
			return file, errForm
		case part.FormName() == "file" && file == nil:
			d.Name = part.FileName()
			file, err = u.Media.Spool(part, MaxAudioBytes)
		case part.FormName() == "title":
			d.Title, err = readTitle(part)
		case part.FormName() == "release_at":
			err = d.readRelease(part)
		default:
			return file, errForm
		}
		if err != nil {
			return file, err
		}
	}
	return file, errForm
}

func readTitle(from io.Reader) (string, error) {
	title, err := io.ReadAll(io.LimitReader(from, utf8.UTFMax*maxTitleRunes+1))
	if err != nil || !utf8.Valid(title) || utf8.RuneCount(title) > maxTitleRunes {
		return "", problem.ErrInvalid.Withf("A title is UTF-8 text of at most %d characters.", maxTitleRunes)
	}
	return strings.TrimSpace(string(title)), nil
}

func (d *Delivery) readRelease(from io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(from, maxTimeBytes))
	switch {
	case err == nil && len(text) == 0:
	case d.Track != "":
		return problem.ErrInvalid.Withf("Only a new track takes a release_at with its audio.")
	case err != nil || d.ReleaseAt.UnmarshalText(text) != nil:
		return problem.ErrInvalid.Withf("Give release_at with its zone, as in 2027-01-31T20:00:00+08:00.")
	}
	return nil
}

// Routes serves the commands that change a track's files.
func (u Uploads) Routes(api *commands.API) {
	commands.Prepare(api, "PUT /tracks/{id}/audio", "Replace a track's audio", TrackEditor, u.replaceAudio, trackForm)
	commands.Prepare(api, "PUT /tracks/{id}/transcript", "Set a track's transcript", TrackEditor, u.setTranscript, transcriptBody)
	commands.Handle(api, "DELETE /tracks/{id}/transcript", "Remove a track's transcript", TrackEditor, removeTranscript)
}
