package readapi

import (
	"time"

	"storyhall/events"
)

// ShowTarget is a show as people rate it and post about it.
var ShowTarget = RegisterTarget(TargetKind{Name: "show", Owner: func(q *Query, id string) (string, error) {
	s, err := VisibleShow(q, id)
	return s.Organiser.ID, err
}})

// Topic is as much of a venue, a show or an album as a post or a feed shows.
type Topic struct {
	events.Target
	Title    string    `json:"title"`
	Detail   string    `json:"detail,omitempty" doc:"An album's author, a venue's address or a show's venue"`
	ImageURL string    `json:"image_url,omitempty"`
	StartsAt time.Time `json:"starts_at,omitzero" doc:"Of a show, with its venue's offset"`

	owner     string
	published time.Time
}

// Path returns where the topic's page is.
func (t Topic) Path() string { return targetKinds[t.Kind].Path(t.ID) }

// Topic returns a venue, a show or an album, if anyone may find it. One that only its link leads to is never named.
func (q *Query) Topic(t events.Target) (Topic, bool) {
	switch t.Kind {
	case AlbumTarget.Name:
		a, _ := q.AlbumItem(t.ID)
		return Topic{Target: t, Title: a.Title, Detail: a.Author, ImageURL: a.CoverURL, owner: a.Creator.ID, published: a.PublishedAt}, a.Listed()
	case VenueTarget.Name:
		v, _ := q.VenueItem(t.ID)
		return Topic{Target: t, Title: v.Name, Detail: v.Address, ImageURL: v.CoverURL(), owner: v.OwnerID}, v.view.Listed()
	case ShowTarget.Name:
		s, err := VisibleShow(q, t.ID)
		return Topic{t, s.Title, s.Place.Name, s.PosterURL, s.StartsAt, s.Organiser.ID, s.PublishedAt}, err == nil && s.view.Listed()
	}
	return Topic{}, false
}

// OwnedBy reports whether the topic is a user's own, which they can't rate.
func (t Topic) OwnedBy(user string) bool { return t.owner == user }
