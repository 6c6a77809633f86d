package venues

import (
	"crypto/sha256"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/geo"
	"storyhall/internal/ids"
	"storyhall/internal/problem"
	"storyhall/internal/source"
	"storyhall/internal/store"
	"storyhall/internal/venue"
)

// imported holds, by who imported it and its source, each venue as it came from a file.
var imported = store.NewDocs[importedRow](commands.Schema, "imported-venue-row")

type importedRow struct {
	Name  string
	Point geo.Point
}

func init() {
	commands.Fold(func(s *commands.State, _ *events.Event, d events.VenueCreated) {
		if d.Source != "" {
			imported.Put(s, d.Owner+"/"+d.Source, importedRow{d.Details.Name, d.Details.Point})
		}
	})
}

// Import adds the venues of a batch that the actor has not imported before. What is refused becomes a remark, and the
// rest goes on.
func Import(tx *commands.Tx, c source.VenueBatch) (out source.VenueOutcome, _ error) {
	for _, row := range c.Venues {
		hash := sha256.Sum256([]byte(row.Key()))
		key := ids.Digest(hash[:])
		row.Point = row.Coordinates.WGS84(row.Point)
		details, err := checked(tx, row.VenueDetails)
		switch before, known := imported.Find(tx, tx.Actor.ID+"/"+key); {
		case known && row.ID != "" && before.Name != details.Name && before.Point != details.Point: // sheets number their rows alike
			err = problem.ErrInvalid.Withf("The id %s is that of “%s”, which was imported before. If this is another venue, give it another id, or none.", row.ID, before.Name)
		case known:
			out.Known++
			continue
		}
		if err != nil {
			out.Remarks = append(out.Remarks, source.Rejection(row.Where, err))
			continue
		}
		verdict, err := outcome(tx, create(tx, details, key))
		if err != nil {
			return out, err
		}
		switch out.Added++; verdict.Status {
		case venue.InReview:
			out.InReview++
		case venue.Rejected:
			out.Remarks = append(out.Remarks, source.Remark{Where: row.Where, Cause: "It is imported, but did not pass review: " + verdict.Reason})
		}
	}
	return out, nil
}
