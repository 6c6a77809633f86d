package venues

import (
	"cmp"

	"storyhall/commands"
	"storyhall/commands/review"
	"storyhall/commands/site"
	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/money"
	"storyhall/internal/venue"
)

const venueKind = "venue"

func init() {
	review.Register(review.Kind{
		Name:    venueKind,
		Content: venueContent,
		Pass: func(tx *commands.Tx, id string) error {
			change(tx, id, events.VenueApproved{})
			return nil
		},
		Reject: func(tx *commands.Tx, id, reason string) error {
			tx.Emit(id, events.VenueRejected{Reason: reason})
			return nil
		},
	})
}

// venueContent is all of the version that waits: a false place or price misleads as much as false words.
func venueContent(tx *commands.Tx, id string) review.Content {
	v := Venues.Get(tx, id)
	if v.Status != venue.InReview && !v.Proposed.Waits() {
		return review.Content{}
	}
	d := v.Latest()
	texts := []string{d.Name, d.Kind, d.City, d.Address, d.Intro, d.OpeningHours, d.String() + " " + d.TimeZone}
	if d.AveragePrice > 0 {
		texts = append(texts, money.Format(d.AveragePrice, site.Settings(tx).Currency, "en"))
	}
	return review.Content{Author: cmp.Or(v.Submitter, v.Owner), Texts: texts, Images: d.Photos}
}

// Outcome is where a command left a venue.
type Outcome struct {
	ID     string       `json:"id"`
	Status venue.Status `json:"status" enum:"in_review,rejected,published,closed,removed"`
	Reason string       `json:"reason,omitempty" doc:"Why it was rejected or removed"`
	Edit   album.Edit   `json:"edit,omitzero"`
}

func outcome(tx *commands.Tx, id string) (Outcome, error) {
	err := tx.Settle()
	v := Venues.Get(tx, id)
	return Outcome{id, v.Status, v.Reason, v.Proposed.Standing()}, err
}
