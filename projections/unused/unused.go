// Package unused finds the media files that nothing refers to, by a rule that needs to know no kind of file.
//
// Every file is in a folder that is named by an id. A file is in use if any event has that id in it, in the clear or
// sealed. The one exception is an event of a declared holder: it counts only for as long as its subject's view has
// the id too. So a kind of file that nobody has told this package about is never lost; at worst it is kept.
//
// A file that no event has ever named may be another site's, as when a new folder or a restored copy is served on a
// bucket that is in use. If one is from a time of which this log knows nothing, all such files stay.
package unused

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"storyhall/events"
	"storyhall/events/log"
	"storyhall/internal/ids"
	"storyhall/internal/media"
	"storyhall/internal/store"
	"storyhall/internal/vault"
	"storyhall/projections"
)

// Grace is how long a file stays after it was stored, and after its holder last changed. It covers uploads that are on
// their way into a command, and the pages and feeds that others have cached.
const Grace = 7 * 24 * time.Hour

// holders returns the view of an event's subject, by the family of the event: its type up to the dot.
var holders = map[string]func(r store.Reader, subject string) any{}

// holder declares that what the events of a family keep in use is all in the document of their subject.
func holder[T any](family string, docs store.Docs[T]) {
	holders[family] = func(r store.Reader, subject string) any { return docs.Get(r, subject) }
}

// passing are the families of events that keep nothing in use, whatever they mention.
var passing = []string{"effect", "request", "searches", "session", "timer"}

// entity is a subject of a declared holder.
type entity struct{ family, subject string }

type search struct {
	views *projections.Views
	// folders holds the keys of the files that may be unused, by their folder's id.
	folders map[string][]string
	// held holds the folders that each entity has ever named.
	held   map[entity]map[string]bool
	cutoff time.Time
	at     log.Checkpoint
	// gaps are the times before the site was founded, and between a backup and its restore.
	gaps []gap
}

type gap struct{ from, until time.Time }

// Find returns the keys of the files that nothing refers to. It reads the whole log, and fails rather than guess.
func Find(ctx context.Context, views *projections.Views, files media.Store, now time.Time) (keys []string, _ error) {
	s := &search{views: views, folders: map[string][]string{}, held: map[entity]map[string]bool{}, cutoff: now.Add(-Grace)}
	for key, err := range files.Keys(ctx) {
		if err != nil {
			return nil, err
		}
		folder := path.Dir(strings.TrimPrefix(key, media.PublicPrefix))
		if made, ours := ids.Time(folder); ours && made.Before(s.cutoff) {
			s.folders[folder] = append(s.folders[folder], key)
		}
	}
	// The second reading takes in what happened while the views were asked.
	for _, step := range []func(context.Context) error{s.readLog, s.askViews, s.readLog} {
		if len(s.folders) == 0 {
			return nil, nil
		} else if err := step(ctx); err != nil {
			return nil, err
		}
	}
	s.spareStrangers()
	for _, some := range s.folders {
		keys = append(keys, some...)
	}
	slices.Sort(keys)
	return keys, nil
}

// spareStrangers keeps the files that the log has never named, if any of them shows that the store is not its alone.
func (s *search) spareStrangers() {
	strangers := maps.Clone(s.folders)
	for _, folders := range s.held {
		for folder := range folders {
			delete(strangers, folder)
		}
	}
	for folder := range strangers {
		made, _ := ids.Time(folder)
		if slices.ContainsFunc(s.gaps, func(g gap) bool { return !made.Before(g.from) && made.Before(g.until) }) {
			maps.DeleteFunc(s.folders, func(folder string, _ []string) bool { return strangers[folder] != nil })
			return
		}
	}
}

func (s *search) readLog(ctx context.Context) error {
	for c, err := range log.After(ctx, s.views.Feed.Log, s.at) {
		if err != nil {
			return err
		}
		for line := range bytes.Lines(c.Body) {
			if err := s.see(ctx, line); err != nil {
				return err
			}
		}
		if s.at = c.Checkpoint; len(s.folders) == 0 {
			break
		}
	}
	return nil
}

func (s *search) see(ctx context.Context, line []byte) error {
	e, err := events.Decode(line)
	if err != nil {
		return err
	}
	family, _, _ := strings.Cut(e.Type, ".")
	if slices.Contains(passing, family) {
		return nil
	}
	of := entity{family, e.Subject}
	switch d := e.Data.(type) {
	case events.SiteFounded:
		s.gaps = append(s.gaps, gap{until: e.Time})
	case events.SiteRestored:
		s.gaps = append(s.gaps, gap{d.Taken, e.Time})
	case events.ReviewOpened:
		of.subject = d.Case // which holds the evidence
	}
	err = s.named(ctx, line, func(folder string) {
		switch {
		case holders[family] == nil:
			delete(s.folders, folder)
		case s.held[of] == nil:
			s.held[of] = map[string]bool{folder: true}
		default:
			s.held[of][folder] = true
		}
	})
	if e.Time.After(s.cutoff) {
		for folder := range s.held[of] {
			delete(s.folders, folder)
		}
	}
	return err
}

func (s *search) askViews(ctx context.Context) error {
	r := s.views.Reader(ctx, s.at.Position)
	for of := range s.held {
		doc, err := json.Marshal(holders[of.family](r, of.subject))
		if err = errors.Join(err, r.Err()); err == nil {
			err = s.named(ctx, doc, func(folder string) { delete(s.folders, folder) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var sealedText = regexp.MustCompile(`^\.[\w-]{38,}"`)

// named passes on the folders that some JSON names, also inside what is sealed for a person who has not been erased.
func (s *search) named(ctx context.Context, text []byte, found func(folder string)) error {
	for at := range ids.In(text) {
		id, rest := text[at:at+ids.Len], text[at+ids.Len:]
		if _, doubted := s.folders[string(id)]; doubted {
			found(string(id))
		}
		if len(rest) == 0 || rest[0] != '.' {
			continue
		}
		if sealed := sealedText.Find(rest); sealed != nil {
			opened, err := s.open(ctx, string(id), string(sealed[:len(sealed)-1]))
			if err == nil {
				err = s.named(ctx, opened, found)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// open fails only if the person's key can't be had just now: what does not open is somebody's text that looks sealed.
func (s *search) open(ctx context.Context, person, sealed string) (_ []byte, err error) {
	vault.Seal(s.views.Vault.Keyring(ctx, func(failure error) { err = failure }), person, 0)
	if errors.Is(err, vault.ErrMissing) {
		return nil, nil
	}
	return vault.Sealed[json.RawMessage](person + sealed).Open(s.views.Vault.Keyring(ctx, func(error) {})), err
}
