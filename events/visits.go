package events

// Visits is the subject of VisitsCounted.
const Visits = "visits"

// VisitTally is what one node saw of one page's visitors in a few minutes. It may be logged again with more in it.
type VisitTally struct {
	Of    string `json:"of"`  // Site, or the id of an album or a venue
	Day   string `json:"day"` // the site's calendar day
	Run   string `json:"run"` // the same each time that this tally is logged
	Views int64  `json:"views"`
	// Sketch is a HyperLogLog of the visitors, in version 2 of the encoding of axiomhq/hyperloglog.
	Sketch []byte `json:"sketch"`
}

// VisitsCounted carries one node's tallies.
type VisitsCounted struct {
	Tallies []VisitTally `json:"tallies"`
}

func init() { define[VisitsCounted]("visits.counted") }
