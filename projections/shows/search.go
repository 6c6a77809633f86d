package shows

import (
	"iter"
	"strings"
	"time"

	"storyhall/internal/markdown"
	"storyhall/internal/store"
	"storyhall/internal/venue"
	"storyhall/projections"
	"storyhall/projections/search"
	"storyhall/projections/venues"
)

// The columns of a show's numbers.
const (
	Start = iota // in Unix seconds
	Day          // at the venue, as DayNumber has it
)

// The groups of a show's labels.
const (
	InCity     = "city:"
	InCategory = "category:"
)

// DayNumber returns a time's calendar day as a number that sorts, such as 20270131.
func DayNumber(t time.Time) float64 { return float64(t.Year()*10000 + int(t.Month())*100 + t.Day()) }

// Source is the source of an index of the listed shows that have not happened.
var Source = search.Source{
	Name: "show-search", Version: 1, Changed: Changed, Load: documentOf,
	Mentions: []search.Mention{{Changed: venues.Changed, In: comingTo}},
}

func documentOf(r *projections.Reader, id string) (d search.Document, listed bool) {
	s := Tables.Shows.Get(r, id)
	if !s.Listed() || s.Happened {
		return d, false
	}
	d = search.Document{ID: id, Title: s.Title, Creator: strings.Join(s.Performers, "\n"), Intro: markdown.Text(s.Notes), Labels: []string{InCategory + s.Category}}
	v := venues.Venues.Get(r, s.Venue)
	if v.Public() {
		d.Creator += "\n" + v.Name + "\n" + v.City
	}
	if v.Public() && v.City != "" {
		d.Labels = append(d.Labels, InCity+venue.Fold(v.City))
	}
	d.Numbers[Start], d.Numbers[Day] = float64(s.StartsAt.Unix()), DayNumber(s.StartsAt.In(v.Zone()))
	return d, true
}

func comingTo(r *projections.Reader, venue string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for member := range Coming.All(r, venue) {
			if !yield(store.ID(member)) {
				return
			}
		}
	}
}
