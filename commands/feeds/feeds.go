// Package feeds decides about podcast feeds: an album's settings, a listener's private feed, and downloads.
package feeds

import (
	"slices"

	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/events"
	"storyhall/internal/podcast"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/tally"
	"storyhall/internal/vault"
)

var (
	private = store.NewDocs[string](commands.Schema, "private-feed") // by listener
	counted = store.NewDocs[int](commands.Schema, "downloads")       // by tally/track
)

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.FeedOpened) { private.Put(s, e.Subject, d.Feed) })
	commands.Fold(func(s *commands.State, e *events.Event, _ events.FeedRevoked) { private.Delete(s, e.Subject) })
	commands.Fold(func(s *commands.State, e *events.Event, d events.DownloadsCounted) {
		for _, t := range d.Tracks {
			*counted.Edit(s, e.Subject+"/"+t.Track) += t.Count
		}
	})
}

// Routes serves the area's commands.
func Routes(api *commands.API) {
	commands.Perform(api, "PUT /albums/{id}/podcast", "Set what podcast directories see of an album", catalog.AlbumOwner, Configure)
	commands.Handle(api, "POST /me/private-feed", "Get a private podcast feed, in place of any before it", commands.Listener, Open, commands.Creates, commands.Secret)
	commands.Perform(api, "DELETE /me/private-feed", "Revoke my private podcast feed", commands.Listener, Revoke)
}

// ConfigurePodcast replaces the settings of an album's feed.
type ConfigurePodcast struct {
	catalog.OneAlbum
	events.Podcast
	Email string `json:"email,omitempty" format:"email" maxLength:"254" doc:"Public in the feed. Some directories send a code to it"`
}

// Configure decides ConfigurePodcast.
func Configure(tx *commands.Tx, c ConfigurePodcast) error {
	if c.Category != "" && !slices.Contains(podcast.Categories, c.Category) {
		return problem.ErrInvalid.Withf("“%s” is not one of Apple's categories, such as “Arts > Books”.", c.Category)
	}
	d := events.PodcastConfigured{Podcast: c.Podcast}
	if c.Email != "" {
		d.Email = vault.Seal(tx, catalog.Albums.Get(tx, c.ID).Owner, c.Email)
	}
	tx.Emit(c.ID, d)
	return nil
}

// Opened is a new private feed.
type Opened struct {
	commands.Created
	Token string `json:"token" doc:"Goes in the addresses under /feeds/{token}, which GET /me/private-feed gives whole"`
}

// Open gives the actor a private feed, and so ends the one before it.
func Open(tx *commands.Tx, _ struct{}) (Opened, error) {
	id := tx.NewID()
	tx.Emit(tx.Actor.ID, events.FeedOpened{Feed: id})
	return Opened{commands.Created{ID: id}, podcast.Token(tx.Keyring, id)}, nil
}

// Revoke ends the actor's private feed.
func Revoke(tx *commands.Tx, _ struct{}) error {
	if private.Has(tx, tx.Actor.ID) {
		tx.Emit(tx.Actor.ID, events.FeedRevoked{})
	}
	return nil
}

// Downloads brings tallies to the writer.
var Downloads = commands.NewMessage("downloads", Count)

// Count records by how much each total has passed what the log has of it.
func Count(tx *commands.Tx, all []tally.Totals) error {
	for _, totals := range all {
		d := events.DownloadsCounted{Day: totals.Day}
		for _, t := range totals.Tracks {
			if t.Count -= counted.Get(tx, totals.Tally+"/"+t.Track); t.Count > 0 {
				d.Tracks = append(d.Tracks, t)
			}
		}
		if d.Tracks != nil {
			tx.Emit(totals.Tally, d)
		}
	}
	return nil
}
