package notices

import (
	"time"

	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/commands/listening"
	"storyhall/events"
	"storyhall/internal/notice"
	"storyhall/internal/store"
)

// gatherTime lets tracks that come together make one notice.
const gatherTime = time.Minute

// Announcement tells the next page of an album's subscribers about its new tracks.
const Announcement commands.Timer = "announcement"

type announcement struct {
	Waiting int // tracks that nobody has begun to announce
	events.AnnouncementAdvanced
}

var announcements = store.NewDocs[announcement](commands.Schema, "announcement")

func hasSubscribers(r store.Reader, album string) bool {
	return len(listening.Subscribers.Range(r, album, store.Range{Limit: 1})) > 0
}

func init() {
	commands.Fold(func(s *commands.State, _ *events.Event, d events.TrackReleased) {
		if hasSubscribers(s, d.Album) {
			announcements.Edit(s, d.Album).Waiting++
		}
	})
	commands.Fold(func(s *commands.State, e *events.Event, d events.AnnouncementAdvanced) {
		a := announcements.Edit(s, e.Subject)
		if a.After == "" {
			a.Waiting -= d.Tracks
		}
		a.AnnouncementAdvanced = d
	})
}

// PlanAnnouncement sets the time for an album's next page: at once in the midst of an announcement.
func PlanAnnouncement(tx *commands.Tx, album string) error {
	a := announcements.Get(tx, album)
	if _, set := Announcement.Due(tx, album); !set && a.After != "" {
		Announcement.Set(tx, album, tx.Now)
	} else if !set && a.Waiting > 0 {
		Announcement.Set(tx, album, tx.Now.Add(gatherTime))
	}
	return nil
}

// Announce tells one page of subscribers, unless the album is no longer public.
func Announce(tx *commands.Tx, id string) error {
	state, album := announcements.Get(tx, id), catalog.Albums.Get(tx, id)
	page, kind := events.AnnouncementAdvanced{Tracks: state.Tracks}, notice.NewTracks
	if state.After == "" {
		page.Tracks = state.Waiting
	}
	if page.Tracks == 1 {
		kind = notice.NewTrack
	}
	if album.Listed() {
		users := listening.Subscribers.Range(tx, id, store.Range{After: state.After, Limit: PerPage})
		if SendAll(tx, users, kind, "/albums/"+id, album.Title, page.Tracks); len(users) == PerPage {
			page.After = users[PerPage-1]
		}
	}
	tx.Emit(id, page)
	return nil
}
