package readapi

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-json"

	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/hanzi"
	"storyhall/internal/markdown"
	"storyhall/internal/problem"
	"storyhall/internal/searches"
	"storyhall/internal/signals"
	"storyhall/projections/catalog"
	"storyhall/projections/discovery"
	"storyhall/projections/search"
)

const (
	longestQuery  = 300 // characters, as a title may have
	deepestResult = 10_000
	mostTags      = 30
	suggestions   = 10
	excerptLength = 100
)

var errQueryTooLong = problem.New(http.StatusUnprocessableEntity, "query_too_long", "A search may have at most 300 characters.")

// Discovery answers about what there is to hear.
type Discovery struct {
	// Words finds albums by text. Shelves browses and charts them, and is in memory even where Words is not.
	Words, Shelves *search.Follower
	Searches       *signals.Buffer[string, searches.Signal]
}

// Routes serves the area's queries.
func (d Discovery) Routes(api *API) {
	Get(api, "GET /search", "Search albums", access.Anyone, d.Search)
	Get(api, "GET /suggest", "Titles for what is being typed", access.Anyone, d.Suggest)
	Get(api, "GET /home", "The hottest albums of each top category's pinned categories", access.Anyone, d.Home)
	Get(api, "GET /charts", "A chart of albums", access.Anyone, d.Chart)
	Get(api, "GET /me/for-you", "Five albums for me, each with its reason", access.Listener, d.ForYou)
	Get(api, "GET /me/searches", "My last searches", access.Listener, d.MySearches)
	Get(api, "GET /admin/promotions", "The promotions that are running or to come", access.Administrator, Promotions)
}

// Typed is what somebody has typed.
type Typed struct {
	Text string `query:"q" doc:"Words, characters, pinyin or initials: at most 300 characters, none of which is special"`
}

func (t Typed) checked() (string, error) {
	if utf8.RuneCountInString(t.Text) > longestQuery {
		return "", errQueryTooLong
	}
	return strings.TrimSpace(strings.ToValidUTF8(t.Text, " ")), nil
}

// Search is a search for albums. With no text, every listed album matches.
type Search struct {
	Typed
	Paging
	Category string   `query:"category" maxLength:"64" doc:"An id of any level"`
	Tags     []string `query:"tag,explode" maxItems:"30" doc:"Ids. An album must have one of those of each tag group"`
	Access   string   `query:"access" enum:"free,vip,paid"`
	Finished string   `query:"finished" enum:"true,false"`
	Sort     string   `query:"sort" enum:"relevance,heat,plays,newest" doc:"relevance by default"`
	Counts   bool     `query:"counts" doc:"Say how many albums each filter would find"`
	Details  bool     `query:"details" doc:"Give each item its whole album, and an excerpt of its introduction"`
}

// Results is a page of what a search found.
type Results struct {
	Total int `json:"total"`
	List[Match]
	Counts map[string]map[string]int `json:"counts,omitempty" doc:"By filter (category, tag, access, finished), and then by its value"`
}

// Match is an album that was found.
type Match struct {
	ID          string  `json:"id"`
	Title       string  `json:"title"`
	TitleHTML   string  `json:"title_html" doc:"The title, escaped, with what matched in mark elements"`
	ByHTML      string  `json:"by_html" doc:"The author and the creator, likewise"`
	CoverURL    string  `json:"cover_url,omitempty"`
	Access      string  `json:"access"`
	Heat        float64 `json:"heat"`
	Plays       int64   `json:"plays"`
	Promoted    bool    `json:"promoted"`
	ExcerptHTML string  `json:"excerpt_html,omitempty"`
	Album       *Album  `json:"album,omitempty"`
}

var columns = map[string]int{
	"heat": discovery.Heat, "plays": discovery.Plays, "subscriptions": discovery.Subscriptions,
	"purchases": discovery.Purchases, "comments": discovery.Comments, "newest": discovery.Published,
}

// Search finds albums, and notes a listener's search for their recommendations.
func (d Discovery) Search(q *Query, in Search) (Results, error) {
	query, err := in.query(q)
	if err != nil {
		return Results{}, err
	}
	found, err := d.Words.Search(q.Reader, query)
	if err != nil {
		return Results{}, err
	}
	if q.Actor.ID != "" && query.Text != "" && query.Offset == 0 {
		d.noteSearch(q, query.Text)
	}
	results := Results{Total: found.Total, List: List[Match]{q.matches(found.Hits, query.Text, in.Details), cursorAfter(query, found)}}
	if in.Counts {
		results.Counts = map[string]map[string]int{"category": {}, "tag": {}, "access": {}, "finished": {}}
		for label, n := range found.Counts {
			group, value, _ := strings.Cut(label, ":")
			filter, _, _ := strings.Cut(group, "-")
			results.Counts[filter][value] = n
		}
	}
	return results, nil
}

func (in Search) query(q *Query) (query search.Query, err error) {
	if in.Category != "" {
		query = shelf(q, in.Category)
	}
	if query.Offset, err = offsetOf(in.Cursor); err != nil {
		return query, err
	}
	column, sorted := columns[in.Sort]
	query.Sort, query.Weighed = search.Sort{Column: column, Relevance: !sorted}, column == discovery.Heat
	query.Limit, query.Count = cmp.Or(in.Limit, defaultLimit), in.Counts
	if in.Access != "" {
		query.Filters = append(query.Filters, []string{discovery.WithAccess + in.Access})
	}
	if in.Finished != "" {
		query.Filters = append(query.Filters, []string{discovery.IsFinished + in.Finished})
	}
	tags, err := in.tagFilters(q)
	if query.Filters = append(query.Filters, tags...); err == nil {
		query.Text, err = in.checked()
	}
	return query, err
}

// offsetOf reads the cursor of a page of results.
func offsetOf(cursor string) (int, error) {
	offset, err := strconv.Atoi(cmp.Or(cursor, "0"))
	if err != nil || offset < 0 || offset >= deepestResult {
		return 0, problem.ErrInvalid.Withf("The cursor must be the next_cursor of the page before.")
	}
	return offset, nil
}

// cursorAfter returns the cursor of a search's next page, if it has one.
func cursorAfter(query search.Query, found search.Found) *string {
	if next := query.Offset + query.Limit; next < min(found.Total, deepestResult) {
		return new(strconv.Itoa(next))
	}
	return nil
}

// shelf returns the query for a category's albums, by heat and with its promotions.
func shelf(q *Query, category string) search.Query {
	return search.Query{
		Request:  search.Request{Filters: [][]string{{discovery.InCategory + category}}},
		Promoted: discovery.Promotions.Get(q, category).Albums(q.Now), Weighed: true,
	}
}

// tagFilters groups the tags. One that does not exist is a group of its own, which no album has.
func (in Search) tagFilters(q *Query) (filters [][]string, _ error) {
	ids := slices.Compact(slices.Sorted(strings.FieldsFuncSeq(strings.Join(in.Tags, ","), func(r rune) bool { return r == ',' })))
	if len(ids) == 0 {
		return nil, nil
	} else if len(ids) > mostTags {
		return nil, problem.ErrInvalid.Withf("A search may have at most %d tags.", mostTags)
	}
	tops := catalog.Categories.Path(q, in.Category)
	if in.Category == "" {
		tops = catalog.Categories.Under(q, "")
	}
	for _, top := range tops {
		filters = append(filters, discovery.TagLabels(top, ids)...)
	}
	if len(slices.Concat(filters...)) < len(ids) {
		filters = append(filters, []string{"tag:unknown"})
	}
	return filters, nil
}

// matches turns hits into items. With details, it leaves out an album that has just been hidden.
func (q *Query) matches(hits []search.Hit, text string, details bool) []Match {
	matches, mark := make([]Match, 0, len(hits)), search.NewHighlighter(text)
	for _, hit := range hits {
		card := q.cardOf(hit)
		m := Match{
			ID: hit.ID, Title: card.Title, TitleHTML: mark.HTML(card.Title), ByHTML: mark.HTML(byline(card)),
			CoverURL: CoverURL(card.Cover, album.SmallCover), Access: card.Access,
			Heat: hit.Numbers[discovery.Heat], Plays: int64(hit.Numbers[discovery.Plays]), Promoted: hit.Promoted,
		}
		if details {
			a, shown := q.AlbumItem(hit.ID)
			if !shown || !a.view.Listed() {
				continue
			}
			if m.Album = new(a); text != "" {
				m.ExcerptHTML = mark.Excerpt(markdown.Text(a.Intro), excerptLength)
			}
		}
		matches = append(matches, m)
	}
	return matches
}

func (q *Query) cardOf(hit search.Hit) (card discovery.Card) {
	if err := json.Unmarshal([]byte(hit.Card), &card); err != nil {
		q.Fail(err)
	}
	return card
}

func byline(card discovery.Card) string {
	if card.Author == "" || card.Creator == "" || card.Author == card.Creator {
		return cmp.Or(card.Author, card.Creator)
	}
	return card.Author + " · " + card.Creator
}

// Suggestion is a title to offer.
type Suggestion struct {
	Text  string `json:"text"`
	Album string `json:"album_id"`
}

// Suggest offers the titles that start with what is typed, and then those of other matches, each once.
func (d Discovery) Suggest(q *Query, in Typed) (List[Suggestion], error) {
	offered := List[Suggestion]{Items: []Suggestion{}}
	text, err := in.checked()
	for limit := 2 * suggestions; err == nil && text != "" && limit < 1000; limit *= 5 { // many albums may share a title
		var found search.Found
		found, err = d.Words.Search(q.Reader, search.Query{Request: search.Request{Text: text, Typing: true, Sort: search.Sort{Relevance: true}, Limit: limit}})
		seen := map[string]bool{}
		offered.Items = offered.Items[:0]
		for _, hit := range found.Hits {
			title := q.cardOf(hit).Title
			if folded := hanzi.Fold(title); !seen[folded] {
				seen[folded], offered.Items = true, append(offered.Items, Suggestion{title, hit.ID})
			}
			if len(offered.Items) == suggestions {
				return offered, nil
			}
		}
		if found.Total <= limit {
			break
		}
	}
	return offered, err
}
