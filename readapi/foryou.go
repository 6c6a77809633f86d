package readapi

import (
	"errors"
	"slices"
	"time"

	"storyhall/internal/searches"
	"storyhall/projections/catalog"
	"storyhall/projections/discovery"
	"storyhall/projections/listening"
	"storyhall/projections/search"
)

const (
	recommendations = 5
	heardLately     = 50 // albums that are not recommended
)

func init() {
	Download("searches", func(q *Query) (any, error) { return loggedSearches(q), nil })
}

func (d Discovery) noteSearch(q *Query, text string) {
	d.Searches.Update(q.Actor.ID, false, func(s searches.Signal) searches.Signal {
		return searches.Signal{User: q.Actor.ID, Searches: searches.Latest(time.Time{}, append(slices.Clip(s.Searches), searches.Search{Text: text, At: q.Now})...)}
	})
}

func loggedSearches(q *Query) []searches.Search {
	logged := []searches.Search{}
	for _, s := range discovery.Histories.Get(q, q.Actor.ID).Searches {
		logged = append(logged, searches.Search{Text: s.Text.Open(q), At: s.At})
	}
	return logged
}

// MySearches lists the caller's last searches, the latest first.
func (d Discovery) MySearches(q *Query, _ None) (List[searches.Search], error) {
	waiting, _ := d.Searches.Get(q.Actor.ID)
	cleared := discovery.Histories.Get(q, q.Actor.ID).ClearedAt
	return List[searches.Search]{Items: searches.Latest(cleared, append(loggedSearches(q), waiting.Searches...)...)}, nil
}

// Recommendation is an album that the caller may like.
type Recommendation struct {
	Match
	Reason Because `json:"reason"`
}

// Because says why an album is recommended.
type Because struct {
	Kind string `json:"kind" enum:"searched,listened,popular"`
	Text string `json:"text,omitempty" doc:"What was searched for, or the title of what was heard"`
}

// lead is something that a listener did, and how to find more like it.
type lead struct {
	Because
	at      time.Time
	request search.Request
}

// ForYou takes an album from each of the caller's latest searches and albums in turn, and fills up with the hottest.
func (d Discovery) ForYou(q *Query, _ None) (List[Recommendation], error) {
	chosen, passed := List[Recommendation]{Items: []Recommendation{}}, listening.RecentAlbums(q, q.Actor.ID, heardLately)
	leads := d.leads(q, passed)
	for len(chosen.Items) < recommendations {
		l := lead{Because: Because{Kind: "popular"}}
		if len(leads) > 0 {
			l, leads = leads[0], leads[1:]
		}
		index := d.Shelves
		if l.request.Except, l.request.Limit = passed, 1; l.request.Text != "" {
			index = d.Words
		}
		found, err := index.Search(q.Reader, search.Query{Request: l.request})
		switch {
		case errors.Is(err, search.ErrUnavailable) && index != d.Shelves:
			leads = slices.DeleteFunc(leads, func(l lead) bool { return l.request.Text != "" })
		case err != nil || len(found.Hits) == 0 && l.Kind == "popular":
			return chosen, err
		case len(found.Hits) > 0:
			leads, passed = append(leads, l), append(passed, found.Hits[0].ID)
			for _, m := range q.matches(found.Hits, "", true) {
				chosen.Items = append(chosen.Items, Recommendation{m, l.Because})
			}
		}
	}
	return chosen, nil
}

// leads returns what the caller has done since they cleared their history, the latest first. An album leads to its
// category or, without one, to its author.
func (d Discovery) leads(q *Query, heard []string) (leads []lead) {
	mine, _ := d.MySearches(q, None{})
	for _, s := range mine.Items[:min(len(mine.Items), recommendations)] {
		leads = append(leads, lead{Because{"searched", s.Text}, s.At, search.Request{Text: s.Text, Sort: search.Sort{Relevance: true}}})
	}
	cleared := discovery.Histories.Get(q, q.Actor.ID).ClearedAt
	for _, id := range heard[:min(len(heard), recommendations)] {
		a := catalog.Albums.Get(q, id)
		l := lead{Because{"listened", a.Title}, listening.Visits.Get(q, q.Actor.ID+"/"+id).Last.ListenedAt, search.Request{Text: a.Author}}
		if a.Category != "" {
			l.request = search.Request{Filters: [][]string{{discovery.InCategory + a.Category}}}
		}
		if a.Listed() && a.Category+a.Author != "" && l.at.After(cleared) {
			leads = append(leads, l)
		}
	}
	slices.SortStableFunc(leads, func(a, b lead) int { return b.at.Compare(a.at) })
	return leads
}
