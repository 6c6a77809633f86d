package events

import (
	"storyhall/internal/geo"
	"storyhall/internal/money"
)

// VenueChange is any event that changes its subject, a venue.
type VenueChange interface{ venueChange() }

// VenueDetails are what a venue says of itself. All of it is reviewed before it is public.
type VenueDetails struct {
	Name string `json:"name" minLength:"1" maxLength:"200"`
	geo.Point
	Kind         string       `json:"kind,omitempty" maxLength:"40" doc:"Such as teahouse or theatre; kept in lower case"`
	City         string       `json:"city,omitempty" maxLength:"100"`
	Address      string       `json:"address,omitempty" maxLength:"300"`
	TimeZone     string       `json:"time_zone,omitempty" maxLength:"64" doc:"Such as Asia/Shanghai; the site's by default"`
	Intro        string       `json:"intro,omitempty" maxLength:"2000" doc:"Plain text"`
	OpeningHours string       `json:"opening_hours,omitempty" maxLength:"300" doc:"In words, such as Tue-Sun 10:00-22:00"`
	AveragePrice money.Amount `json:"average_price,omitempty" minimum:"0" maximum:"100000000" doc:"What one guest spends"`
}

// VenueVersion is a venue's details, and the keys of its photos in the media store.
type VenueVersion struct {
	VenueDetails
	Photos []string `json:"photos,omitempty"`
}

// VenueCreated makes a venue, which waits for review.
type VenueCreated struct {
	Owner   string       `json:"owner"`
	Details VenueDetails `json:"details"`
	Source  string       `json:"source,omitempty"` // names the row that it was imported from
}

// VenueEdited puts a version up for review, in place of any before it. A published version stays up meanwhile.
type VenueEdited struct{ VenueVersion }

// VenueEditDropped forgets the version that was to replace the published one.
type VenueEditDropped struct{}

// VenueApproved publishes the version that was up for review.
type VenueApproved struct{}

// VenueRejected says that the version did not pass review.
type VenueRejected struct {
	Reason string `json:"reason"`
}

// VenueClosed takes a venue out of lists, and its vouchers off sale.
type VenueClosed struct{}

// VenueReopened undoes VenueClosed.
type VenueReopened struct{}

// VenueTakenDown is a moderator's removal of a venue, for good.
type VenueTakenDown struct {
	Reason string `json:"reason"`
}

// VenueHandedOver gives a venue to another owner.
type VenueHandedOver struct {
	Owner string `json:"owner"`
}

func (VenueCreated) venueChange()     {}
func (VenueEdited) venueChange()      {}
func (VenueEditDropped) venueChange() {}
func (VenueApproved) venueChange()    {}
func (VenueRejected) venueChange()    {}
func (VenueClosed) venueChange()      {}
func (VenueReopened) venueChange()    {}
func (VenueTakenDown) venueChange()   {}
func (VenueHandedOver) venueChange()  {}

func init() {
	define[VenueCreated]("venue.created")
	define[VenueEdited]("venue.edited")
	define[VenueEditDropped]("venue.edit_dropped")
	define[VenueApproved]("venue.approved")
	define[VenueRejected]("venue.rejected")
	define[VenueClosed]("venue.closed")
	define[VenueReopened]("venue.reopened")
	define[VenueTakenDown]("venue.taken_down")
	define[VenueHandedOver]("venue.handed_over")
}
