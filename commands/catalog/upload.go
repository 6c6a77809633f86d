package catalog

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/audio"
	"storyhall/internal/ids"
	"storyhall/internal/media"
	"storyhall/internal/problem"
)

const (
	maxAudioBytes = 4 << 30
	maxTitleRunes = 300
	maxFormParts  = 16
)

var errForm = problem.ErrInvalid.Withf("Send a multipart form with one file in the field “file”, and optionally a “title”.")

var trackForm = commands.Takes("multipart/form-data", &huma.Schema{
	Type: huma.TypeObject, Required: []string{"file"},
	Properties: map[string]*huma.Schema{
		"file":  {Type: huma.TypeString, Format: "binary", Description: "Up to 4 GiB"},
		"title": {Type: huma.TypeString, MaxLength: new(maxTitleRunes), Description: "By default the file's tag, or else its name"},
	},
})

// Uploads stores audio.
type Uploads struct{ Media *media.Library }

func (u Uploads) addTrack(r *commands.Request, c OneAlbum) (commands.Decision[AddedTrack], error) {
	var lang string
	if err := r.Read(func(tx *commands.Tx) error { lang = Albums.Get(tx, c.ID).Lang; return nil }); err != nil {
		return nil, err
	}
	var form uploadForm
	defer form.close()
	if err := form.read(r, u.Media); err != nil {
		return nil, err
	}
	info, err := audio.Probe(form.file, form.file.Size, lang)
	if err != nil {
		return nil, err
	}
	title := []rune(cmp.Or(form.title, info.Title, strings.TrimSuffix(form.name, path.Ext(form.name))))
	track := events.TrackAdded{Album: c.ID, Title: string(title[:min(len(title), maxTitleRunes)]), Audio: events.Audio{
		Key: ids.New(r.Writer.Now()) + "/audio" + info.Extension, Bytes: form.file.Size, DurationMS: info.Duration.Milliseconds(),
	}}
	r.Content = form.file.SHA256 + form.title
	r.Abandoned = func() { u.Media.Discard(context.WithoutCancel(r.Context()), track.Audio.Key) }
	return func(tx *commands.Tx) (AddedTrack, error) { return AddTrack(tx, track) }, u.Media.Put(r.Context(), track.Audio.Key, form.file)
}

type uploadForm struct {
	file        *media.Spooled
	name, title string
}

// read streams the form, so that the file is never in memory.
func (f *uploadForm) read(r *commands.Request, library *media.Library) error {
	parts, err := r.HTTP.MultipartReader()
	if err != nil {
		return errForm
	}
	for range maxFormParts {
		part, err := parts.NextPart()
		switch {
		case errors.Is(err, io.EOF) && f.file != nil:
			return nil
		case err != nil:
			return errForm
		case part.FormName() == "file" && f.file == nil:
			f.name = part.FileName()
			f.file, err = library.Spool(part, maxAudioBytes)
		case part.FormName() == "title":
			f.title, err = readTitle(part)
		default:
			return errForm
		}
		if err != nil {
			return err
		}
	}
	return errForm
}

func (f *uploadForm) close() {
	if f.file != nil {
		f.file.Remove()
	}
}

func readTitle(part io.Reader) (string, error) {
	title, err := io.ReadAll(io.LimitReader(part, utf8.UTFMax*maxTitleRunes+1))
	if err != nil || !utf8.Valid(title) || utf8.RuneCount(title) > maxTitleRunes {
		return "", problem.ErrInvalid.Withf("A title is UTF-8 text of at most %d characters.", maxTitleRunes)
	}
	return strings.TrimSpace(string(title)), nil
}
