// Package importer is the import command: it reads sources on the user's machine, and sends a site what that lacks.
package importer

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/goccy/go-json"
	"github.com/schollz/progressbar/v3"

	"storyhall/internal/client"
	"storyhall/internal/problem"
	"storyhall/internal/settings"
	"storyhall/internal/source"
)

// Job is one run of the command.
type Job struct {
	Site           client.Client
	Lang, Encoding string
	Link, Publish  bool
	Report, Bar    io.Writer

	tally    source.Tally
	rejected int
	bar      *progressbar.ProgressBar
}

// Run imports each source in turn. It goes on past what is rejected, and then returns an error that counts it.
func (j *Job) Run(ctx context.Context, sources []string) error {
	return j.run(ctx, sources, func(name string, o source.Options) error { return j.source(ctx, name, o) }, func() {
		t := j.tally
		fmt.Fprintf(j.Report, "Added %s and %s; %s and %s were there already; %d rejected.\n",
			count(t.Albums, "album"), count(t.Tracks, "track"), count(t.KnownAlbums, "album"), count(t.KnownTracks, "track"), j.rejected)
		if t.Copied > 0 {
			fmt.Fprintf(j.Report, "Copied the audio of %s.\n", count(t.Copied, "linked track"))
		}
	})
}

func (j *Job) run(ctx context.Context, sources []string, each func(name string, o source.Options) error, sumUp func()) error {
	lang, err := source.Language(j.Lang)
	if err != nil {
		return err
	}
	var site settings.Settings
	if err := j.Site.Call(ctx, "GET /site", nil, &site); err != nil {
		return err
	}
	for _, name := range sources {
		if err = each(name, source.Options{Lang: lang, Encoding: j.Encoding, Zone: site.Zone(), Currency: site.Currency}); err != nil {
			err = fmt.Errorf("%s: %w\nWhat was imported stays, and the same command goes on from there", name, err)
			break
		}
	}
	sumUp()
	if err == nil && j.rejected > 0 {
		err = fmt.Errorf("%s could not be imported; the lines above say why", count(j.rejected, "item"))
	}
	return err
}

func count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprint(n, " ", thing)
}

func (j *Job) source(ctx context.Context, name string, o source.Options) error {
	s, err := open(ctx, name, o)
	defer s.close() //nolint:errcheck // it was only read
	if j.take(name, source.Outcome{Remarks: s.Remarks}); err != nil {
		j.take(name, source.Outcome{Remarks: []source.Remark{source.Rejection("", err)}})
		return ctx.Err()
	}
	batches, steps := s.Batches(j.Link, j.Publish), 0
	for _, b := range batches {
		steps += b.Steps()
	}
	defer j.showBar(name, steps)()
	for _, b := range batches {
		var out source.Outcome
		if err := insist(ctx, func() error { return j.Site.Call(ctx, "POST /imports", b, &out) }); err != nil {
			return err
		}
		j.take(name, out)
		j.bar.AddMax(len(out.Wanted))
		_ = j.bar.Add(b.Steps()) // a bar that can't be drawn stops nothing
		for _, wanted := range out.Wanted {
			if err := j.supply(ctx, &s, wanted); err != nil {
				return err
			}
			_ = j.bar.Add(1)
		}
	}
	return nil
}

func (j *Job) showBar(name string, steps int) (end func()) {
	j.bar = progressbar.NewOptions(max(steps, 1), progressbar.OptionSetWriter(j.Bar), progressbar.OptionSetDescription(source.Clip(printable(source.Base(name)), 30)),
		progressbar.OptionShowCount(), progressbar.OptionSetWidth(24), progressbar.OptionThrottle(200*time.Millisecond))
	return func() { fmt.Fprintln(j.Bar); j.bar = nil }
}

// take counts an outcome, and prints its remarks.
func (j *Job) take(name string, out source.Outcome) {
	j.tally.Add(out.Tally)
	if len(out.Remarks) > 0 && j.bar != nil {
		_ = j.bar.Clear()
	}
	for _, r := range out.Remarks {
		kind := "note"
		if r.Rejected {
			kind, j.rejected = "rejected", j.rejected+1
		}
		fmt.Fprintln(j.Report, printable(fmt.Sprintf("%s: %s: %s", strings.TrimSuffix(name+", "+r.Where, ", "), kind, r.Cause)))
	}
}

// printable keeps a source's text from driving the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// supply sends the files that the site wants. A refusal of them is a remark; any other error ends the import.
func (j *Job) supply(ctx context.Context, s *opened, wanted source.Wanted) error {
	var out source.Outcome
	var missing []source.Remark
	err := insist(ctx, func() (err error) {
		missing, err = j.send(ctx, s, wanted, &out)
		return err
	})
	if p := problem.From(err); p != nil && p.Status < http.StatusInternalServerError && p.Status != http.StatusUnauthorized && ctx.Err() == nil {
		missing, err = []source.Remark{source.Rejection(wanted.Where, p)}, nil
	}
	out.Remarks = append(missing, out.Remarks...)
	j.take(s.name, out)
	return err
}

// send streams the files as one form, and returns remarks on those that the track can do without.
func (j *Job) send(ctx context.Context, s *opened, wanted source.Wanted, out *source.Outcome) (missing []source.Remark, err error) {
	files, asked := map[source.Part]io.Reader{}, wanted.Files
	wanted.Files = map[source.Part]string{}
	// Audio comes last, so that its host does not wait on the others.
	for _, part := range slices.Backward(slices.Sorted(maps.Keys(asked))) {
		file, err := s.file(ctx, asked[part])
		if err != nil && part == source.Audio {
			return nil, err
		} else if err != nil {
			missing = append(missing, source.Without(wanted.Where, part, err))
			continue
		}
		defer file.Close()
		files[part], wanted.Files[part] = file, asked[part]
	}
	if len(files) == 0 {
		return missing, nil
	}
	body, pipe := io.Pipe()
	form, written := multipart.NewWriter(pipe), make(chan error, 1)
	go func() {
		err := writeForm(form, wanted, files)
		pipe.CloseWithError(err)
		written <- err
	}()
	err = j.Site.Call(ctx, "POST /albums/"+wanted.Album+"/imported-files", client.Body{Reader: body, Type: form.FormDataContentType()}, out)
	body.Close()
	if failure := explain(wanted.Where, <-written); problem.From(failure) != nil {
		return nil, failure
	}
	return missing, err
}

func writeForm(form *multipart.Writer, wanted source.Wanted, files map[source.Part]io.Reader) error {
	described, err := json.Marshal(wanted)
	if err = cmp.Or(err, form.WriteField("wanted", string(described))); err != nil {
		return err
	}
	for part, file := range files {
		to, err := form.CreateFormFile(string(part), string(part))
		if err == nil {
			_, err = io.Copy(to, file)
		}
		if err != nil {
			return err
		}
	}
	return form.Close()
}

// insist repeats a request while the site is busy, for about a minute. Repeating one adds nothing twice.
func insist(ctx context.Context, request func() error) error {
	for pause := 250 * time.Millisecond; ; pause *= 2 {
		err := request()
		if p := problem.From(err); p == nil || pause > time.Minute || !slices.Contains(passing, p.Status) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

var passing = []int{http.StatusTooManyRequests, http.StatusServiceUnavailable, http.StatusGatewayTimeout}
