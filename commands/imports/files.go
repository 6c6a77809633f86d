package imports

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"reflect"
	"slices"

	"github.com/danielgtaylor/huma/v2"
	"github.com/goccy/go-json"

	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/commands/review"
	"storyhall/events"
	"storyhall/internal/fetch"
	"storyhall/internal/media"
	"storyhall/internal/natural"
	"storyhall/internal/problem"
	"storyhall/internal/source"
	"storyhall/internal/wordlist"
)

// maxBodyBytes is above any batch that source makes.
const maxBodyBytes = 1 << 20

var errForm = problem.ErrInvalid.Withf("Send a multipart form: first “wanted”, as POST /imports gave it, and then a part for each of its files that has no URL.")

// Supplier takes the files that a batch wanted.
type Supplier struct {
	Media *media.Library
	Fetch fetch.Client

	schemas huma.Registry
	wanted  *huma.Schema
}

// Routes serves the area's commands.
func Routes(api *commands.API, f Supplier) {
	f.schemas, f.wanted = api.Huma.OpenAPI().Components.Schemas, api.Schema(reflect.TypeFor[source.Wanted]())
	file := &huma.Schema{Type: huma.TypeString, Format: "binary", Description: "If it is left out, the server fetches its URL"}
	commands.Handle(api, "POST /imports", "Import a batch of albums and tracks", commands.Creator, Import, func(r *commands.Route) { r.MaxBodyBytes = maxBodyBytes })
	commands.Prepare(api, "POST /albums/{id}/imported-files", "Supply the files that an import wanted", catalog.AlbumOwner, f.supply,
		commands.Takes("multipart/form-data", &huma.Schema{
			Type: huma.TypeObject, Required: []string{"wanted"},
			Properties: map[string]*huma.Schema{"wanted": f.wanted, string(source.Audio): file, string(source.Cover): file, string(source.Transcript): file},
		}))
}

// supply is one request's files, on their way into the media store.
type supply struct {
	Supplier
	source.Wanted
	request *commands.Request
	lang    string
	words   *wordlist.List

	handled           map[source.Part]bool
	recorded          events.TrackAdded // as its audio describes it
	cover, transcript string            // keys in the media store
	tags              natural.File
	remarks           []source.Remark
}

func (f Supplier) supply(r *commands.Request, c catalog.OneAlbum) (commands.Decision[source.Outcome], error) {
	s := &supply{Supplier: f, request: r, handled: map[source.Part]bool{}}
	if err := r.Read(func(tx *commands.Tx) error {
		s.lang, s.words = catalog.Albums.Get(tx, c.ID).Lang, review.Words(tx)
		return nil
	}); err != nil {
		return nil, err
	}
	var unused bool
	r.Abandoned = s.discard
	r.Accepted = func(http.ResponseWriter) {
		if unused {
			s.discard()
		}
	}
	err := s.gather(c.ID)
	return func(tx *commands.Tx) (out source.Outcome, err error) {
		out, unused, err = s.decide(tx)
		return out, err
	}, err
}

// gather stores the files in the form, and fetches the rest.
func (s *supply) gather(albumID string) error {
	form, err := s.request.HTTP.MultipartReader()
	if err != nil {
		return errForm
	}
	part, err := form.NextPart()
	if err != nil || part.FormName() != "wanted" {
		return errForm
	}
	if err := s.readWanted(part); err != nil {
		return err
	}
	if s.Album != albumID || (s.Track == nil) != (s.Files[source.Audio] == "") {
		return errForm
	}
	for {
		part, err := form.NextPart()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil || s.Files[source.Part(part.FormName())] == "" || s.handled[source.Part(part.FormName())] {
			return errForm
		}
		if err := s.keep(source.Part(part.FormName()), part, nil); err != nil {
			return err
		}
	}
	for _, part := range []source.Part{source.Audio, source.Cover, source.Transcript} {
		if address := s.Files[part]; address != "" && !s.handled[part] {
			if err := s.fetch(part, address); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *supply) readWanted(part io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(part, maxBodyBytes))
	var plain any
	if err != nil || json.Unmarshal(text, &plain) != nil {
		return errForm
	}
	var result huma.ValidateResult
	if huma.Validate(s.schemas, s.wanted, huma.NewPathBuffer(nil, 0), huma.ModeWriteToServer, plain, &result); len(result.Errors) > 0 {
		return problem.ErrInvalid.Withf("wanted: %.200v", result.Errors[0])
	}
	if s.request.Content = string(text); json.Unmarshal(text, &s.Wanted) != nil {
		return errForm
	}
	return nil
}

func (s *supply) fetch(part source.Part, address string) error {
	if !fetch.IsURL(address) {
		return s.keep(part, nil, problem.ErrInvalid.Withf("The file %s was not sent; choose the folder that has it.", address))
	}
	file, err := s.Fetch.Get(s.request.Context(), address)
	if err == nil {
		defer file.Close()
	}
	return s.keep(part, file, err)
}

// keep stores a file that opened without an error. Only audio is worth failing for.
func (s *supply) keep(part source.Part, file io.Reader, err error) error {
	if s.handled[part] = true; err == nil {
		err = s.store(part, file)
	}
	if refused(err) && part != source.Audio {
		s.remarks, err = append(s.remarks, source.Without(s.Where, part, err)), nil
	}
	return err
}

// decide also reports whether the files went unused, because another request brought them first.
func (s *supply) decide(tx *commands.Tx) (out source.Outcome, unused bool, err error) {
	out.Remarks = slices.Clone(s.remarks)
	if s.Track == nil {
		if unused = s.cover == "" || catalog.Albums.Get(tx, s.Album).Latest().Cover != ""; !unused {
			_, err = catalog.Edit(tx, catalog.EditAlbum{OneAlbum: catalog.OneAlbum{ID: s.Album}, Cover: &s.cover})
		}
		return out, unused, err
	}
	track := described(*s.Track, s.recorded)
	track.Cover, track.Transcript = cmp.Or(s.cover, track.Cover), s.transcript
	id, known := findTrack(tx, s.Album, s.Track.Key)
	switch had := catalog.Tracks.Get(tx, id).Latest(); {
	case known && had.Audio.Key != "":
		out.KnownTracks++
		return out, true, nil
	case known: // it was linked, and is now copied
		change := catalog.ChangeTrack{
			OneTrack: catalog.OneTrack{ID: id}, Audio: &track.Audio, Cover: new(cmp.Or(had.Cover, track.Cover)), Transcript: new(cmp.Or(had.Transcript, track.Transcript)),
		}
		if len(had.Chapters) == 0 {
			change.Chapters = &track.Chapters
		}
		out.Copied++
		_, err = catalog.EditTrack(tx, change)
		return out, false, err
	}
	added, err := catalog.AddTrack(tx, track)
	if err == nil && s.Before != "" {
		move(tx, s.Album, map[string][]string{s.Before: {added.ID}})
	}
	out.Tracks, out.Added, out.Remarks = 1, &source.Added{ID: added.ID, File: s.tags}, append(out.Remarks, reviewed(s.Where, added.Outcome)...)
	return out, false, err
}
