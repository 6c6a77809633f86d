package readapi

import (
	"cmp"
	"math"
	"strings"
	"time"

	"storyhall/events"
	"storyhall/internal/problem"
	"storyhall/internal/venue"
	"storyhall/projections/search"
	"storyhall/projections/shows"
)

// ShowSearch chooses shows.
type ShowSearch struct {
	Paging
	Text     string `query:"q" maxLength:"100" doc:"Words of the title, the performers, the venue or the notes"`
	City     string `query:"city" maxLength:"100"`
	Category string `query:"category" maxLength:"20"`
	From     string `query:"from" maxLength:"10" doc:"The first day, such as 2027-01-31, as it is at the venue"`
	To       string `query:"to" maxLength:"10" doc:"The last day"`
}

// FoundShows is a page of shows.
type FoundShows struct {
	List[Show]
	Total      int            `json:"total"`
	Cities     map[string]int `json:"cities" doc:"How many shows each city would find, by its name in lower case"`
	Categories map[string]int `json:"categories"`
}

// Search finds the listed shows that have not happened: the better matches first, and then the sooner.
func (s Shows) Search(q *Query, in ShowSearch) (FoundShows, error) {
	query, err := in.query()
	if err != nil {
		return FoundShows{}, err
	}
	found, err := s.Index.Search(q.Reader, query)
	page := FoundShows{List[Show]{Items: []Show{}}, found.Total, map[string]int{}, map[string]int{}}
	for _, hit := range found.Hits {
		if item, shown := q.ShowItem(hit.ID); shown && item.view.Listed() {
			page.Items = append(page.Items, item)
		}
	}
	page.NextCursor = cursorAfter(query, found)
	for label, n := range found.Counts {
		if city, is := strings.CutPrefix(label, shows.InCity); is {
			page.Cities[city] = n
		} else {
			page.Categories[strings.TrimPrefix(label, shows.InCategory)] = n
		}
	}
	return page, err
}

func (in ShowSearch) query() (query search.Query, err error) {
	query.Text, query.Limit, query.Count = strings.TrimSpace(in.Text), cmp.Or(in.Limit, defaultLimit), true
	query.Sort = search.Sort{Column: shows.Start, Ascending: true, Relevance: true}
	if query.Offset, err = offsetOf(in.Cursor); err != nil {
		return query, err
	}
	for _, label := range [][2]string{{shows.InCity, in.City}, {shows.InCategory, in.Category}} {
		if value := venue.Fold(label[1]); value != "" {
			query.Filters = append(query.Filters, []string{label[0] + value})
		}
	}
	days := [2]float64{0, math.MaxInt32}
	for i, given := range []string{in.From, in.To} {
		if day, err := time.Parse(time.DateOnly, given); err == nil {
			days[i] = shows.DayNumber(day)
			query.Ranges = []search.Range{{Column: shows.Day, Least: days[0], Most: days[1]}}
		} else if given != "" {
			return query, problem.ErrInvalid.Withf("“%s” is not a day such as 2027-01-31.", given)
		}
	}
	return query, nil
}

// SoonestShows returns the next few shows. It needs no index, so the home page outlasts a search server.
func SoonestShows(q *Query, count int) []Show {
	return list(q, shows.Coming, events.Site, Ascending, Paging{Limit: count}, q.ShowItem).Items
}
