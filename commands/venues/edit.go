package venues

import (
	"net/http"
	"path"
	"slices"

	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/commands/identity"
	"storyhall/commands/review"
	"storyhall/commands/wallet"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/geo"
	"storyhall/internal/money"
	"storyhall/internal/problem"
	"storyhall/internal/venue"
)

// The refusals of a change to a venue.
var (
	ErrTooManyPhotos = problem.New(http.StatusConflict, "too_many_venue_photos", "A venue has at most 12 photos.")
	ErrNotACreator   = problem.New(http.StatusConflict, "not_a_creator", "Only a creator can own a venue, as its vouchers earn money.")
)

// OneVenue names the venue of a command.
type OneVenue struct {
	ID string `path:"id" json:"-"`
}

// EditVenue changes the details that it names.
type EditVenue struct {
	OneVenue
	Name         *string       `json:"name,omitempty" minLength:"1" maxLength:"200"`
	Lat          *float64      `json:"lat,omitempty" minimum:"-90" maximum:"90" dependentRequired:"lon"`
	Lon          *float64      `json:"lon,omitempty" minimum:"-180" maximum:"180" dependentRequired:"lat"`
	Coordinates  geo.System    `json:"coordinates,omitempty" enum:"wgs84,gcj02" doc:"What lat and lon are measured in; wgs84 by default"`
	Kind         *string       `json:"kind,omitempty" maxLength:"40"`
	City         *string       `json:"city,omitempty" maxLength:"100"`
	Address      *string       `json:"address,omitempty" maxLength:"300"`
	TimeZone     *string       `json:"time_zone,omitempty" maxLength:"64"`
	Intro        *string       `json:"intro,omitempty" maxLength:"2000"`
	OpeningHours *string       `json:"opening_hours,omitempty" maxLength:"300"`
	AveragePrice *money.Amount `json:"average_price,omitempty" minimum:"0" maximum:"100000000"`
}

// Edit decides EditVenue.
func Edit(tx *commands.Tx, c EditVenue) (_ Outcome, err error) {
	next := Venues.Get(tx, c.ID).Latest()
	album.Set(&next.Name, c.Name)
	album.Set(&next.Kind, c.Kind)
	album.Set(&next.City, c.City)
	album.Set(&next.Address, c.Address)
	album.Set(&next.TimeZone, c.TimeZone)
	album.Set(&next.Intro, c.Intro)
	album.Set(&next.OpeningHours, c.OpeningHours)
	album.Set(&next.AveragePrice, c.AveragePrice)
	if c.Lat != nil && c.Lon != nil {
		next.Point = c.Coordinates.WGS84(geo.Point{Lat: *c.Lat, Lon: *c.Lon})
	}
	if next.VenueDetails, err = checked(tx, next.VenueDetails); err != nil {
		return Outcome{}, err
	}
	return propose(tx, c.ID, next)
}

// propose sends a version to review. Once a venue has been published, the version waits beside the published one.
func propose(tx *commands.Tx, id string, next events.VenueVersion) (Outcome, error) {
	same := func(other events.VenueVersion) bool {
		return next.VenueDetails == other.VenueDetails && slices.Equal(next.Photos, other.Photos)
	}
	switch v := Venues.Get(tx, id); {
	case v.Status == venue.Removed:
		return Outcome{}, ErrTakenDown
	case same(v.Latest()):
	case same(v.VenueVersion):
		change(tx, id, events.VenueEditDropped{})
		review.Withdraw(tx, venueKind, id)
	default:
		change(tx, id, events.VenueEdited{VenueVersion: next})
		review.Request(tx, venueKind, id)
	}
	return outcome(tx, id)
}

// change emits an event that may replace a version, and has the photos deleted that no version has any more.
func change(tx *commands.Tx, id string, d events.VenueChange) {
	photos := func() []string {
		v := Venues.Get(tx, id)
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(v.Photos, v.Latest().Photos))))
	}
	before := photos()
	tx.Emit(id, d)
	var files []string
	for _, key := range before {
		if !slices.Contains(photos(), key) {
			files = append(files, key, album.CoverFile(key, album.SmallCover))
		}
	}
	if files != nil {
		catalog.DeleteFiles.Request(tx, id, files)
	}
}

// DropEdit forgets a venue's edit that has not passed review.
func DropEdit(tx *commands.Tx, c OneVenue) (Outcome, error) {
	return propose(tx, c.ID, Venues.Get(tx, c.ID).VenueVersion)
}

// AddPhoto adds a stored photo after a venue's others.
func AddPhoto(tx *commands.Tx, c OneVenue, key string) (Outcome, error) {
	next := Venues.Get(tx, c.ID).Latest()
	if len(next.Photos) >= venue.MostPhotos {
		return Outcome{}, ErrTooManyPhotos
	}
	next.Photos = append(slices.Clip(next.Photos), key)
	return propose(tx, c.ID, next)
}

// OnePhoto names a photo of a venue.
type OnePhoto struct {
	OneVenue
	Photo string `path:"photo_id" json:"-"`
}

// split returns the latest version without the photo, and the photo if it has that.
func (c OnePhoto) split(tx *commands.Tx) (rest events.VenueVersion, photo []string) {
	rest = Venues.Get(tx, c.ID).Latest()
	if i := slices.IndexFunc(rest.Photos, func(key string) bool { return path.Dir(key) == c.Photo }); i >= 0 {
		photo, rest.Photos = rest.Photos[i:i+1], slices.Concat(rest.Photos[:i], rest.Photos[i+1:])
	}
	return rest, photo
}

// RemovePhoto takes a photo off a venue.
func RemovePhoto(tx *commands.Tx, c OnePhoto) (Outcome, error) {
	next, _ := c.split(tx)
	return propose(tx, c.ID, next)
}

// FeaturePhoto puts a photo first, where lists show it.
func FeaturePhoto(tx *commands.Tx, c OnePhoto) (Outcome, error) {
	next, photo := c.split(tx)
	if photo == nil {
		return Outcome{}, problem.ErrNotFound
	}
	next.Photos = slices.Concat(photo, next.Photos)
	return propose(tx, c.ID, next)
}

// Close takes a published venue out of lists, and its vouchers off sale. Those that were sold stay good.
func Close(tx *commands.Tx, c OneVenue) (Outcome, error) {
	if Venues.Get(tx, c.ID).Listed() {
		tx.Emit(c.ID, events.VenueClosed{})
	}
	return outcome(tx, c.ID)
}

// Reopen undoes Close.
func Reopen(tx *commands.Tx, c OneVenue) (Outcome, error) {
	switch Venues.Get(tx, c.ID).Status {
	case venue.Removed:
		return Outcome{}, ErrTakenDown
	case venue.Closed:
		tx.Emit(c.ID, events.VenueReopened{})
	}
	return outcome(tx, c.ID)
}

// TakeDownVenue removes a venue for good, and has its unused vouchers refunded.
type TakeDownVenue struct {
	OneVenue
	Reason string `json:"reason" minLength:"1" maxLength:"500"`
}

// TakeDown decides TakeDownVenue.
func TakeDown(tx *commands.Tx, c TakeDownVenue) (Outcome, error) {
	v, found := Venues.Find(tx, c.ID)
	if !found {
		return Outcome{}, venue.ErrNoSuchVenue
	}
	if v.Status != venue.Removed {
		change(tx, c.ID, events.VenueTakenDown{Reason: c.Reason})
		review.Withdraw(tx, venueKind, c.ID)
	}
	return outcome(tx, c.ID)
}

// HandOverVenue gives a venue, such as one that was imported, to whoever runs it.
type HandOverVenue struct {
	OneVenue
	User string `json:"user" minLength:"1" maxLength:"200" doc:"The id or username of a creator"`
}

// HandOver decides HandOverVenue. Vouchers that were sold before earn for the owner who sold them.
func HandOver(tx *commands.Tx, c HandOverVenue) error {
	v, found := Venues.Find(tx, c.ID)
	if !found {
		return venue.ErrNoSuchVenue
	}
	user, err := wallet.Holder(tx, c.User)
	switch {
	case err != nil:
		return err
	case !(access.Actor{Roles: identity.Users.Get(tx, user).Roles}).Is(access.Creator):
		return ErrNotACreator
	case user != v.Owner:
		tx.Emit(c.ID, events.VenueHandedOver{Owner: user})
	}
	return nil
}
