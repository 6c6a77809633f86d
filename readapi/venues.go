package readapi

import (
	"net/http"
	"path"
	"slices"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/media"
	"storyhall/internal/problem"
	"storyhall/internal/venue"
	"storyhall/projections"
	"storyhall/projections/community"
	"storyhall/projections/search"
	"storyhall/projections/venues"
)

// VenueTarget is a venue as people rate it and post about it.
var VenueTarget = RegisterTarget(TargetKind{Name: "venue", Owner: func(q *Query, id string) (string, error) {
	v, err := VenueByID(q, ByID{id})
	return v.OwnerID, err
}})

// Venues answers about venues and their vouchers.
type Venues struct {
	Names  *search.Follower
	Nearby *venues.Nearby
	Media  media.Store
}

// Routes serves the area's queries.
func (v Venues) Routes(api *API) {
	Get(api, "GET /venues/{id}", "A venue", access.Anyone, VenueByID)
	Get(api, "GET /venues", "List venues: the newest, by name, or the nearest", access.Anyone, v.List)
	Get(api, "GET /venue-kinds", "The kinds of venue, the most common first", access.Anyone, VenueKinds)
	Stream(api, "GET /venue-photos/{id}/{file}", "A photo of a venue", access.Anyone, "image/jpeg", v.photo)
	Get(api, "GET /studio/venues", "The venues that I own", access.Listener, StudioVenues)
	Get(api, "GET /studio/venues/{id}", "A venue with its edit, as its owner sees it", access.Listener, StudioVenueByID)
	VenueTarget.ServeReactions(api)
	voucherRoutes(api)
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
		out.Photos = append(out.Photos, VenuePhoto{path.Dir(key), venues.PhotoURL(key, album.LargeCover), venues.PhotoURL(key, album.SmallCover)})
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

// photo serves to anyone a photo of the published version, and one of an edit to those who may see that.
func (v Venues) photo(w http.ResponseWriter, q *Query, in CoverFile) error {
	place, key := venues.Venues.Get(q, venues.Photos.Get(q, in.ID)), in.ID+"/"+album.LargeCover
	public := place.Public() && slices.Contains(place.Photos, key)
	staff := q.Actor.Owns(place.Owner) || q.Actor.Is(access.Moderator)
	if !public && (!staff || !slices.Contains(slices.Concat(place.Photos, place.Latest().Photos), key)) {
		return problem.ErrNotFound
	}
	return serveCover(w, q, v.Media, in.ID, in.File, public)
}

// StudioVenue is a venue as it will be if its edit passes.
type StudioVenue struct {
	Venue
	Edit album.Edit `json:"edit,omitzero"`
}

func ownVenue(q *Query, id string) (venue.Venue, error) {
	v, err := VenueByID(q, ByID{id})
	if err == nil && !q.Actor.Owns(v.OwnerID) {
		return venue.Venue{}, access.ErrForbidden.Withf("That venue is not yours.")
	}
	return v.view, err
}

// StudioVenueByID returns a venue to its owner.
func StudioVenueByID(q *Query, in ByID) (StudioVenue, error) {
	v, err := ownVenue(q, in.ID)
	v.VenueVersion = v.Latest()
	return StudioVenue{venueOf(q.Reader, in.ID, v), v.Proposed.Standing()}, err
}

// StudioVenues lists the caller's venues, newest first.
func StudioVenues(q *Query, p Paging) (List[StudioVenue], error) {
	return list(q, venues.Owned, q.Actor.ID, Descending, p, func(id string) (StudioVenue, bool) {
		v, err := StudioVenueByID(q, ByID{id})
		return v, err == nil
	}), nil
}

func init() { DownloadList("venues", StudioVenues) }
