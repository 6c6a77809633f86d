package venues

import (
	"crypto/sha256"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/ids"
	"storyhall/internal/source"
	"storyhall/internal/store"
	"storyhall/internal/venue"
)

// imported holds, by who imported it and its source, each venue that came from a file.
var imported = store.NewDocs[string](commands.Schema, "imported-venue")

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.VenueCreated) {
		if d.Source != "" {
			imported.Put(s, d.Owner+"/"+d.Source, e.Subject)
		}
	})
}

// Import adds the venues of a batch that the actor has not imported before. What is refused becomes a remark, and the
// rest goes on.
func Import(tx *commands.Tx, c source.VenueBatch) (out source.VenueOutcome, _ error) {
	for _, row := range c.Venues {
		hash := sha256.Sum256([]byte(row.Key()))
		key := ids.Digest(hash[:])
		if imported.Has(tx, tx.Actor.ID+"/"+key) {
			out.Known++
			continue
		}
		row.Point = row.Coordinates.WGS84(row.Point)
		details, err := checked(tx, row.VenueDetails)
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
