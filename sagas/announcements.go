package sagas

import (
	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/commands/notices"
	"storyhall/commands/review"
	"storyhall/events"
	"storyhall/internal/notice"
)

// Notices about albums: subscribers hear of new tracks, and creators of the verdicts that they had to wait for.
func init() {
	on(func(tx *commands.Tx, _ string, d events.TrackReleased) error {
		return notices.PlanAnnouncement(tx, d.Album)
	})
	onTimer(notices.Announcement, notices.Announce)
	after[events.AnnouncementAdvanced](notices.PlanAnnouncement)

	on(func(tx *commands.Tx, item string, d events.ReviewPassed) error {
		if a, isAlbum := catalog.Albums.Find(tx, item); isAlbum && d.Case != "" {
			notices.Send(tx, a.Owner, notice.ReviewPassed, "/studio/albums/"+item, a.Latest().Title)
		} else if t, isTrack := catalog.Tracks.Find(tx, item); isTrack && d.Case != "" && !review.Docket.Waiting.Has(tx, t.Album) {
			a = catalog.Albums.Get(tx, t.Album) // one notice for an upload of many tracks
			notices.Send(tx, a.Owner, notice.TracksReviewed, "/studio/albums/"+t.Album, a.Title)
		}
		return nil
	})
	on(func(tx *commands.Tx, item string, d events.ReviewRejected) error {
		if a, isAlbum := catalog.Albums.Find(tx, item); isAlbum && d.Case != "" {
			notices.Send(tx, a.Owner, notice.ReviewRejected, "/studio/albums/"+item, a.Latest().Title, d.Reason)
		} else if t, isTrack := catalog.Tracks.Find(tx, item); isTrack && d.Case != "" {
			notices.Send(tx, catalog.Albums.Get(tx, t.Album).Owner, notice.ReviewRejected, "/studio/albums/"+t.Album, t.Title, d.Reason)
		}
		return nil
	})
}
