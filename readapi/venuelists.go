package readapi

import (
	"cmp"
	"math"

	"storyhall/internal/geo"
	"storyhall/internal/problem"
	"storyhall/internal/venue"
	"storyhall/projections/search"
	"storyhall/projections/venues"
)

// VenueFilter chooses venues to list: the newest, those with a name, or the nearest.
type VenueFilter struct {
	Paging
	Typed
	Kind        string     `query:"kind" maxLength:"40"`
	City        string     `query:"city" maxLength:"100"`
	Near        string     `query:"near" maxLength:"80" doc:"LAT,LON. It goes with kind and q, but not with city"`
	RadiusM     float64    `query:"radius_m" exclusiveMinimum:"0" doc:"Around near; any distance by default"`
	Coordinates geo.System `query:"coordinates" enum:"wgs84,gcj02" doc:"What near is measured in; wgs84 by default. Answers are always in WGS 84"`
}

// VenueMatch is a venue in a list.
type VenueMatch struct {
	venues.Card
	DistanceM *float64 `json:"distance_m,omitempty" doc:"From near, along the great circle"`
}

// List lists the venues that anyone may find.
func (v Venues) List(q *Query, in VenueFilter) (List[VenueMatch], error) {
	text, err := in.checked()
	switch {
	case err != nil:
		return List[VenueMatch]{}, err
	case in.Near != "" && in.City != "", in.Near == "" && in.RadiusM != 0:
		return List[VenueMatch]{}, problem.ErrInvalid.Withf("Ask by city, or by near and radius_m.")
	case in.Near != "":
		return v.nearest(q, text, in)
	case text != "":
		return v.named(q, text, in)
	}
	return list(q, venues.Listed, venues.Shelf(in.Kind, in.City), Descending, in.Paging, q.venueMatch), nil
}

func (q *Query) venueMatch(id string) (VenueMatch, bool) {
	card, listed := venues.CardOf(q.Reader, id)
	return VenueMatch{Card: card}, listed
}

func (v Venues) nearest(q *Query, text string, in VenueFilter) (page List[VenueMatch], _ error) {
	near, pointErr := geo.Parse(in.Near)
	after, cursorErr := geo.ParseCursor(in.Cursor)
	if err := cmp.Or(pointErr, cursorErr); err != nil {
		return page, err
	}
	limit := cmp.Or(in.Limit, defaultLimit)
	hits, err := v.around(q, text, in, geo.Query{Near: in.Coordinates.WGS84(near), WithinM: in.RadiusM, After: after, Limit: limit + 1})
	if len(hits) > limit {
		hits, page.NextCursor = hits[:limit], new(hits[limit-1].Cursor())
	}
	page.Items = make([]VenueMatch, len(hits))
	distances := make([]float64, len(hits))
	for i, hit := range hits {
		distances[i] = math.Round(10*hit.Metres()) / 10
		page.Items[i] = VenueMatch{*hit.Value, &distances[i]}
	}
	return page, err
}

// around returns the nearest venues that the filter admits. With a text it ranks every match, or refuses.
func (v Venues) around(q *Query, text string, in VenueFilter, where geo.Query) ([]geo.Hit[*venues.Card], error) {
	if text == "" {
		return v.Nearby.Find(q.Reader, venue.Fold(in.Kind), where)
	}
	found, err := v.Names.Search(q.Reader, in.byName(text, deepestResult))
	if err != nil {
		return nil, err
	} else if found.Total >= deepestResult {
		return nil, problem.ErrInvalid.Withf("Too many venues match that to sort them by distance. Type more of the name.")
	}
	return v.Nearby.Among(q.Reader, found.Hits, where)
}

func (in VenueFilter) byName(text string, limit int) search.Query {
	query := search.Query{Request: search.Request{Text: text, Sort: search.Sort{Relevance: true}, Limit: limit}}
	for group, value := range map[string]string{"kind": in.Kind, "city": in.City} {
		if value != "" {
			query.Filters = append(query.Filters, []string{venues.Label(group, value)})
		}
	}
	return query
}

func (v Venues) named(q *Query, text string, in VenueFilter) (page List[VenueMatch], err error) {
	query := in.byName(text, cmp.Or(in.Limit, defaultLimit))
	if query.Offset, err = offsetOf(in.Cursor); err != nil {
		return page, err
	}
	found, err := v.Names.Search(q.Reader, query)
	page = List[VenueMatch]{make([]VenueMatch, 0, len(found.Hits)), cursorAfter(query, found)}
	for _, hit := range found.Hits {
		if match, listed := q.venueMatch(hit.ID); listed {
			page.Items = append(page.Items, match)
		}
	}
	return page, err
}

// VenueKind is a kind of venue that the site has.
type VenueKind struct {
	Kind  string `json:"kind"`
	Count int    `json:"count"`
}

// VenueKinds lists the kinds, the most common first.
func VenueKinds(q *Query, p Paging) (List[VenueKind], error) {
	return list(q, venues.Kinds, "", Ascending, p, func(kind string) (VenueKind, bool) {
		return VenueKind{kind, venues.KindCounts.Get(q, kind)}, true
	}), nil
}
