package readapi

import (
	"cmp"

	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/terms"
	"storyhall/projections/listening"
)

// PlayerTrack is a track with all that a player needs around it.
type PlayerTrack struct {
	TrackDetails
	LargeCoverURL string                `json:"large_cover_url,omitempty"`
	Progress      Progress              `json:"progress"`
	Settings      events.PlayerSettings `json:"settings"`
	Mine          Reaction              `json:"mine"`
	Offers        []string              `json:"offers,omitempty" enum:"album,tracks,vip" doc:"The kinds of quote that would unlock it"`
}

// Player returns a track for a player.
func (l Listening) Player(q *Query, in ByID) (PlayerTrack, error) {
	t, a, standing, err := VisibleTrack(q, in.ID)
	if err != nil {
		return PlayerTrack{}, err
	}
	answer := PlayerTrack{
		LargeCoverURL: CoverURL(cmp.Or(t.Cover, a.Cover), album.LargeCover), Progress: progressIn(q, l.waiting(q), in.ID),
		Settings: playerSettings(q, t.Album), Mine: myReaction(q, in.ID),
	}
	answer.TrackDetails, err = l.Catalog.details(q, in.ID, t, a, standing)
	if answer.Locked && a.Listed() {
		answer.Offers = offers(a.Terms)
	}
	return answer, err
}

func offers(t terms.Terms) (kinds []string) {
	if t.Sells(terms.Whole) {
		kinds = append(kinds, "album")
	}
	if t.Sells(terms.ByTrack) {
		kinds = append(kinds, "tracks")
	}
	if t.Access == terms.VIP {
		kinds = append(kinds, "vip")
	}
	return kinds
}

func playerSettings(q *Query, album string) events.PlayerSettings {
	s := listening.Visits.Get(q, q.Actor.ID+"/"+album).Settings
	s.SpeedPercent = cmp.Or(s.SpeedPercent, 100)
	return s
}

// Queue lists the tracks that the caller will hear next. It is short enough to be one page.
func (l Listening) Queue(q *Query, _ None) (List[Playable], error) {
	waiting, queue := l.waiting(q), List[Playable]{Items: []Playable{}}
	for _, entry := range listening.Queues.Get(q, q.Actor.ID).Unheard(waiting.Heard) {
		if t, found := playable(q, waiting, entry.Track); found {
			queue.Items = append(queue.Items, t)
		}
	}
	return queue, nil
}

// AlbumListening is how a listener stands with an album.
type AlbumListening struct {
	Subscribed bool                  `json:"subscribed"`
	NewTracks  []string              `json:"new_track_ids" doc:"As in a subscription"`
	Settings   events.PlayerSettings `json:"settings"`
	Continue   *Playable             `json:"continue" doc:"Where they go on, if they have begun and there is more"`
}

// InAlbum returns how the caller stands with an album.
func (l Listening) InAlbum(q *Query, in ByID) (AlbumListening, error) {
	if _, err := visibleAlbum(q, in.ID); err != nil {
		return AlbumListening{}, err
	}
	waiting, answer := l.waiting(q), AlbumListening{Settings: playerSettings(q, in.ID)}
	answer.NewTracks, answer.Subscribed = newTracks(q, waiting, in.ID)
	if t, found := goOn(q, waiting, lastHeard(q, freshVisits(q, waiting), in.ID)); found {
		answer.Continue = &t
	}
	return answer, nil
}
