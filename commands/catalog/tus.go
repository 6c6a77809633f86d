package catalog

import (
	"bytes"
	"encoding/base64"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/danielgtaylor/huma/v2"

	"storyhall/commands"
	"storyhall/internal/access"
	"storyhall/internal/audio"
	"storyhall/internal/httpapi"
	"storyhall/internal/problem"
	"storyhall/internal/resumable"
)

const (
	tusVersion  = "1.0.0"
	tusPartType = "application/offset+octet-stream"
)

var (
	errTusVersion = problem.New(http.StatusPreconditionFailed, "tus_version", "This site speaks version 1.0.0 of tus.")
	errTusType    = problem.New(http.StatusUnsupportedMediaType, "tus_type", "Send a part as application/offset+octet-stream.")
)

// Tus takes audio by the protocol of that name, with its extensions creation, expiration and termination.
// Its requests are commands, so each is authorised by the writer and, in a cluster, served by the writer's node.
type Tus struct {
	Uploads
	Parts *resumable.Folder[UploadNote]
}

// UploadNote is what an upload is for and, once it is finished, what came of it.
type UploadNote struct {
	Delivery
	Result UploadResult
}

// UploadResult is the track that has an upload's audio.
type UploadResult struct {
	TrackID  string `json:"track_id,omitempty" doc:"Once the upload is finished"`
	TagDisc  int    `json:"tag_disc,omitempty" doc:"The disc that the file's tags name"`
	TagTrack int    `json:"tag_track,omitempty" doc:"The number that the file's tags give it"`
}

// UploadStatus is how far an upload has come.
type UploadStatus struct {
	Offset int64 `json:"offset"`
	Length int64 `json:"length"`
	UploadResult
	Number int `json:"number,omitempty" doc:"The track's place in its album"`
}

type oneUpload struct {
	ID string `path:"id" json:"-"`
}

// Routes serves the protocol. HEAD is answered by the route of GET.
func (t Tus) Routes(api *commands.API) {
	speaks := func(r *commands.Route) {
		r.Middlewares = append(r.Middlewares, httpapi.Middleware(func(w http.ResponseWriter, r *http.Request) bool {
			w.Header().Set("Tus-Resumable", tusVersion)
			version := r.Header.Get("Tus-Resumable")
			if version == "" || version == tusVersion {
				return false
			}
			w.Header().Set("Tus-Version", tusVersion)
			api.Refuse(w, r, errTusVersion)
			return true
		}))
	}
	commands.Prepare(api, "POST /albums/{id}/uploads", "Begin a tus upload of a new track", AlbumEditor,
		func(r *commands.Request, c OneAlbum) (commands.Decision[commands.Created], error) {
			return t.begin(r, Delivery{Album: c.ID})
		}, commands.Creates, commands.Secret, speaks)
	commands.Prepare(api, "POST /tracks/{id}/uploads", "Begin a tus upload of a track's new audio", TrackEditor,
		func(r *commands.Request, c OneTrack) (commands.Decision[commands.Created], error) {
			return t.begin(r, Delivery{Track: c.ID})
		}, commands.Creates, commands.Secret, speaks)
	commands.Prepare(api, "GET /uploads/{id}", "How far my upload has come", commands.Listener, t.status, commands.Secret, speaks)
	commands.Prepare(api, "PATCH /uploads/{id}", "Send the next part of my upload", commands.Listener, t.append, commands.Secret, speaks,
		commands.Takes(tusPartType, &huma.Schema{Type: huma.TypeString, Format: "binary", Description: "The bytes from Upload-Offset on"}))
	commands.Prepare(api, "DELETE /uploads/{id}", "Cancel my upload", commands.Listener, t.cancel, speaks)

	for _, route := range []string{"OPTIONS /albums/{id}/uploads", "OPTIONS /tracks/{id}/uploads"} {
		op := api.Operation(route, "What the site speaks of tus", access.Anyone, string(access.Anyone))
		op.Hidden, op.DefaultStatus = true, http.StatusNoContent
		api.Huma.Adapter().Handle(&op, func(ctx huma.Context) {
			ctx.SetHeader("Tus-Version", tusVersion)
			ctx.SetHeader("Tus-Extension", "creation,expiration,termination")
			ctx.SetHeader("Tus-Max-Size", strconv.FormatInt(MaxAudioBytes, 10))
			ctx.SetStatus(op.DefaultStatus)
		})
	}
}

func answer[A any](a A) commands.Decision[A] {
	return func(*commands.Tx) (A, error) { return a, nil }
}

func (t Tus) begin(r *commands.Request, d Delivery) (commands.Decision[commands.Created], error) {
	var user string
	err := r.Read(func(tx *commands.Tx) (err error) { user = tx.Actor.ID; _, err = d.admit(tx); return err })
	if err != nil {
		return nil, err
	}
	length, err := strconv.ParseInt(r.HTTP.Header.Get("Upload-Length"), 10, 64)
	if err != nil || length < 1 {
		return nil, problem.ErrInvalid.Withf("Give the file's size in Upload-Length. It can't be empty.")
	} else if length > MaxAudioBytes {
		return nil, problem.ErrTooLarge.Withf("That file is larger than %d MiB.", MaxAudioBytes>>20)
	}
	if err := d.readMetadata(r.HTTP.Header.Get("Upload-Metadata")); err != nil {
		return nil, err
	}
	id, expires, err := t.Parts.Create(user, length, UploadNote{Delivery: d}, r.Writer.Now())
	r.Accepted = func(w http.ResponseWriter) {
		w.Header().Set("Location", httpapi.Prefix+"/uploads/"+id)
		w.Header().Set("Upload-Expires", expires.Format(http.TimeFormat))
	}
	return answer(commands.Created{ID: id}), err
}

func (d *Delivery) readMetadata(header string) error {
	for pair := range strings.SplitSeq(header, ",") {
		key, encoded, _ := strings.Cut(strings.TrimSpace(pair), " ")
		value, err := base64.StdEncoding.DecodeString(encoded)
		switch {
		case err != nil:
			return problem.ErrInvalid.Withf("The values in Upload-Metadata must be in Base64.")
		case key == "filename":
			d.Name = string(value)
		case key == "title":
			d.Title, err = readTitle(bytes.NewReader(value))
		case key == "release_at":
			err = d.readRelease(bytes.NewReader(value))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// open holds one of the caller's uploads.
func (t Tus) open(r *commands.Request, id string, interrupt func()) (*resumable.Upload[UploadNote], error) {
	var user string
	if err := r.Read(func(tx *commands.Tx) error { user = tx.Actor.ID; return nil }); err != nil {
		return nil, err
	}
	return t.Parts.Open(user, id, r.Writer.Now(), interrupt)
}

func describe(w http.ResponseWriter, u *resumable.Upload[UploadNote]) {
	h := w.Header()
	h.Set("Upload-Offset", strconv.FormatInt(u.Offset, 10))
	h.Set("Upload-Length", strconv.FormatInt(u.Length, 10))
	h.Set("Upload-Expires", u.Expires.Format(http.TimeFormat))
	h.Set("Cache-Control", "no-store")
	if u.Finished {
		h.Set("Storyhall-Track", u.Note.Result.TrackID)
	}
}

func (t Tus) status(r *commands.Request, c oneUpload) (commands.Decision[UploadStatus], error) {
	u, err := t.open(r, c.ID, func() {})
	if err != nil {
		return nil, err
	}
	u.Release()
	r.Accepted = func(w http.ResponseWriter) { describe(w, u) }
	return func(tx *commands.Tx) (UploadStatus, error) {
		track, found := Tracks.Find(tx, u.Note.Result.TrackID)
		if u.Finished && !found {
			return UploadStatus{}, resumable.ErrNoSuchUpload // so that the same file can be sent again
		}
		return UploadStatus{u.Offset, u.Length, u.Note.Result, track.Number}, nil
	}, nil
}

func (t Tus) cancel(r *commands.Request, c oneUpload) (commands.Decision[commands.Done], error) {
	u, err := t.open(r, c.ID, func() {})
	if err != nil {
		return nil, err
	}
	defer u.Release()
	return answer(commands.Done{}), u.Delete()
}

func (t Tus) append(r *commands.Request, c oneUpload) (commands.Decision[commands.Done], error) {
	var received atomic.Bool // from then on, others wait for the outcome
	u, err := t.open(r, c.ID, func() {
		if !received.Load() {
			r.Interrupt()
		}
	})
	if err != nil {
		return nil, err
	}
	defer u.Release()
	r.Accepted = func(w http.ResponseWriter) { describe(w, u) }
	offset, err := strconv.ParseInt(r.HTTP.Header.Get("Upload-Offset"), 10, 64)
	switch {
	case r.HTTP.Header.Get("Content-Type") != tusPartType:
		return nil, errTusType
	case err != nil || offset != u.Offset:
		return nil, resumable.ErrOffset
	case r.HTTP.ContentLength > u.Length-offset:
		return nil, problem.ErrTooLarge.Withf("That part goes past the Upload-Length.")
	case u.Finished:
		return answer(commands.Done{}), nil
	}
	var lang string
	if err = r.Read(func(tx *commands.Tx) (err error) { lang, err = u.Note.admit(tx); return err }); err == nil {
		err = u.Append(offset, r.HTTP.Body)
	}
	if received.Store(true); err == nil && u.Offset == u.Length {
		err = t.finish(r, u, c.ID, lang)
	}
	return answer(commands.Done{}), err
}

// finish makes a track of a whole upload. It decides while it holds the upload, so that a client who asks meanwhile
// learns the outcome.
func (t Tus) finish(r *commands.Request, u *resumable.Upload[UploadNote], id, lang string) error {
	file, err := u.Spool()
	if err != nil {
		return err
	}
	defer file.Remove()
	d := u.Note.Delivery
	decide, info, err := t.deliver(r, d, Recording{file, d.Name, d.Album, lang}, "upload:"+id)
	if errors.Is(err, audio.ErrUnreadable) {
		return errors.Join(err, u.Delete())
	} else if err != nil {
		return err
	}
	var track AddedTrack
	if err := r.Step(func(tx *commands.Tx) (err error) { track, err = decide(tx); return err }); err != nil {
		return err
	}
	r.Abandoned, u.Note.Result = nil, UploadResult{track.ID, info.Disc, info.Track}
	return u.Finish()
}
