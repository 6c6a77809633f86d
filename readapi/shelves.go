package readapi

import (
	"cmp"

	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/promotion"
	"storyhall/projections/catalog"
	"storyhall/projections/discovery"
	"storyhall/projections/search"
)

const (
	pinnedOnHome = 7
	albumsOnHome = 6
)

// Aisle is a top category on the home page.
type Aisle struct {
	Label
	Shelves []Shelf `json:"categories" doc:"Its first seven pinned categories or, if it has none, itself"`
}

// Shelf is a category with its hottest albums.
type Shelf struct {
	Label
	Albums []Match `json:"albums"`
}

// Aisles returns the home page's categories, without their albums.
func Aisles(q *Query) ([]Aisle, error) {
	tree, err := Categories(q, None{})
	if err != nil {
		return nil, err
	}
	aisles := make([]Aisle, len(tree.Value.Items))
	for i, top := range tree.Value.Items {
		pinned := Pinned(top.Children)
		if len(pinned) == 0 {
			pinned = []Category{top}
		}
		aisles[i].Label = Label{top.ID, top.Name}
		for _, c := range pinned[:min(len(pinned), pinnedOnHome)] {
			aisles[i].Shelves = append(aisles[i].Shelves, Shelf{Label: Label{c.ID, c.Name}})
		}
	}
	return aisles, nil
}

// Home returns the home page's categories with their albums.
func (d Discovery) Home(q *Query, _ None) (List[Aisle], error) {
	aisles, err := Aisles(q)
	for _, aisle := range aisles {
		for i := 0; i < len(aisle.Shelves) && err == nil; i++ {
			aisle.Shelves[i].Albums, err = d.Hottest(q, aisle.Shelves[i].ID, false)
		}
	}
	return List[Aisle]{Items: aisles}, err
}

// Hottest returns the albums that the home page shows of a category.
func (d Discovery) Hottest(q *Query, category string, details bool) ([]Match, error) {
	query := shelf(q, category)
	query.Limit = albumsOnHome
	found, err := d.Shelves.Search(q.Reader, query)
	return q.matches(found.Hits, "", details), err
}

// ChartChoice chooses a chart.
type ChartChoice struct {
	Category string `query:"category" maxLength:"64" doc:"An id; the whole site by default"`
	By       string `query:"by" enum:"heat,plays,subscriptions,purchases,comments" doc:"heat by default"`
	Limit    int    `query:"limit" minimum:"1" maximum:"100" doc:"20 by default"`
	Details  bool   `query:"details" doc:"Give each item its whole album"`
}

// Charted is an album's place in a chart.
type Charted struct {
	Match
	Score float64 `json:"score" doc:"What the chart goes by"`
}

// Chart returns the albums with the most of something. Promotions count for nothing here.
func (d Discovery) Chart(q *Query, in ChartChoice) (List[Charted], error) {
	request := search.Request{Sort: search.Sort{Column: columns[in.By]}, Limit: cmp.Or(in.Limit, defaultLimit)}
	chart := List[Charted]{Items: []Charted{}}
	if in.Category != "" {
		if request.Filters = [][]string{{discovery.InCategory + in.Category}}; !catalog.Categories.Has(q, in.Category) {
			return chart, album.ErrNoSuchCategory
		}
	}
	found, err := d.Shelves.Search(q.Reader, search.Query{Request: request})
	for i, hit := range found.Hits {
		for _, m := range q.matches(found.Hits[i:i+1], "", in.Details) {
			chart.Items = append(chart.Items, Charted{m, hit.Numbers[request.Sort.Column]})
		}
	}
	return chart, err
}

// Promotion is a promotion as the console lists it.
type Promotion struct {
	promotion.Promotion
	AlbumTitle   string      `json:"album_title"`
	CategoryName events.Name `json:"category_name"`
}

// Promotions lists those that are running or to come, by category and in one page.
func Promotions(q *Query, _ None) (List[Promotion], error) {
	all := List[Promotion]{Items: []Promotion{}}
	for category := range discovery.Promoting.All(q, "") {
		for _, p := range discovery.Promotions.Get(q, category).Unfinished(q.Now) {
			all.Items = append(all.Items, Promotion{p, catalog.Albums.Get(q, p.Album).Title, catalog.Categories.Get(q, category).Name})
		}
	}
	return all, nil
}
