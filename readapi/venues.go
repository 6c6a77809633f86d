package readapi

import (
	"path"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/httpapi"
	"storyhall/internal/venue"
	"storyhall/projections"
	"storyhall/projections/community"
	"storyhall/projections/venues"
)

// VenueTarget is a venue as people rate it and post about it.
var VenueTarget = RegisterTarget(TargetKind{Name: "venue", Owner: func(q *Query, id string) (string, error) {
	v, err := VenueByID(q, ByID{id})
	return v.OwnerID, err
}})

// Venues answers about venues and their vouchers.
type Venues struct{}

// Routes serves the area's queries.
func (v Venues) Routes(api *API) {
	Get(api, "GET /venues/{id}", "A venue", access.Anyone, VenueByID)
	VenueTarget.ServeReactions(api)
}

// Venue is a venue as its page shows it.
type Venue struct {
	ID string `json:"id"`
	events.VenueDetails
	Photos  []VenuePhoto `json:"photos"`
	Status  venue.Status `json:"status" enum:"in_review,rejected,published,closed,removed"`
	Reason  string       `json:"reason,omitempty" doc:"Why it was rejected or removed"`
	OwnerID string       `json:"owner_id"`
	Rating  float64      `json:"rating" doc:"The mean of the stars; 0 with none"`
	Ratings int64        `json:"ratings"`

	view venue.Venue
}

// VenuePhoto is a photo of a venue.
type VenuePhoto struct {
	ID       string `json:"id"`
	URL      string `json:"url"`
	SmallURL string `json:"small_url"`
}

// CoverURL returns the address of the venue's first photo, small, if it has one.
func (v Venue) CoverURL() string {
	if len(v.Photos) == 0 {
		return ""
	}
	return v.Photos[0].SmallURL
}

func venueOf(r *projections.Reader, id string, v venue.Venue) Venue {
	out := Venue{ID: id, VenueDetails: v.VenueDetails, Photos: []VenuePhoto{}, Status: v.Status, Reason: v.Reason, OwnerID: v.Owner, view: v}
	out.Rating, out.Ratings = community.Tallies.Get(r, id).Rating()
	for _, key := range v.Photos {
		folder := httpapi.Prefix + "/venue-photos/" + path.Dir(key) + "/"
		out.Photos = append(out.Photos, VenuePhoto{path.Dir(key), folder + album.LargeCover, folder + album.SmallCover})
	}
	return out
}

var venueAnswers = projections.NewCache(func(r *projections.Reader, id string) (*Encoded[Venue], error) {
	v, found := venues.Venues.Find(r, id)
	if !found {
		return nil, venue.ErrNoSuchVenue
	}
	return Encode(venueOf(r, id, v), false)
})

// VenueByID returns a venue that the caller may see.
func VenueByID(q *Query, in ByID) (Venue, error) {
	v, err := venueAnswers.Get(q.Reader, in.ID)
	switch {
	case err != nil:
		return Venue{}, err
	case !v.Value.view.Shows(q.Actor):
		return Venue{}, venue.ErrNoSuchVenue
	}
	return v.Value, nil
}

// VenueItem returns a venue for a list, unless the caller may not see it.
func (q *Query) VenueItem(id string) (Venue, bool) {
	v, err := VenueByID(q, ByID{id})
	return v, err == nil
}
