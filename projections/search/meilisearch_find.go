package search

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-json"
	"github.com/meilisearch/meilisearch-go"
)

// Find implements Index. It asks, in one request, for the best of each tier; the last one has the total and the counts.
func (m *Meilisearch) Find(ctx context.Context, r Request) (Found, error) {
	ctx, cancel := context.WithTimeout(ctx, meilisearchPatience)
	defer cancel()
	tiers := r.plan(func(term) int { return 1 })
	var queries []*meilisearch.SearchRequest
	var numbers []int // of the tier that each query is for
	for i, tier := range tiers {
		if i == len(tiers)-1 || r.Limit > 0 && tier != nil && !slices.Contains(tiers[:i], tier) {
			queries, numbers = append(queries, m.query(r, tier.filter())), append(numbers, i)
		}
	}
	if tiers == nil {
		queries, numbers = append(queries, m.query(r)), append(numbers, 0)
	}
	if r.Count {
		queries[len(queries)-1].Facets = []string{"labels"}
	}
	answer, err := m.client.MultiSearch(ctx, &meilisearch.MultiSearchRequest{Queries: queries})
	if err != nil {
		return Found{}, terse(err)
	} else if len(answer.Results) != len(queries) {
		return Found{}, errors.New("Meilisearch: it answered other queries than were asked")
	}

	all := answer.Results[len(queries)-1]
	found, seen := Found{Total: int(all.TotalHits)}, map[string]bool{}
	for i, result := range answer.Results {
		for _, fields := range result.Hits {
			hit, err := hitOf(fields, numbers[i])
			if err != nil {
				return Found{}, err
			} else if !seen[hit.ID] && len(found.Hits) < r.Limit {
				seen[hit.ID], found.Hits = true, append(found.Hits, hit)
			}
		}
	}
	if r.Count {
		found.Counts = map[string]int{}
		err = json.Unmarshal(all.FacetDistribution, &struct{ Labels *map[string]int }{&found.Counts})
	}
	return found, err
}

func (m *Meilisearch) query(r Request, filters ...string) *meilisearch.SearchRequest {
	filters = append(filters, "live = 1")
	for _, group := range r.Filters {
		filters = append(filters, "labels IN "+quoted(group))
	}
	for _, within := range r.Ranges {
		filters = append(filters, fmt.Sprintf("%s %s TO %s", columnName(within.Column),
			strconv.FormatFloat(within.Least, 'f', -1, 64), strconv.FormatFloat(within.Most, 'f', -1, 64)))
	}
	if r.Only != nil {
		filters = append(filters, "id IN "+quoted(r.Only))
	}
	if len(r.Except) > 0 {
		filters = append(filters, "id NOT IN "+quoted(r.Except))
	}
	direction, wanted := ":desc", []string{"id", "card"}
	if r.Sort.Ascending {
		direction = ":asc"
	}
	for i := range Columns {
		wanted = append(wanted, columnName(i))
	}
	return &meilisearch.SearchRequest{
		IndexUID: m.uid, Filter: filters, Sort: []string{columnName(r.Sort.Column) + direction, "id:desc"},
		Page: 1, HitsPerPage: new(int64(r.Limit)), AttributesToRetrieve: wanted,
	}
}

var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func quoted(values []string) string {
	list := make([]string, len(values))
	for i, value := range values {
		list[i] = `"` + escapes.Replace(value) + `"`
	}
	return "[" + strings.Join(list, ",") + "]"
}

// filter spells a condition in Meilisearch's language.
func (c *condition) filter() string {
	switch {
	case c == nil:
		return "terms IN []"
	case c.all == nil && c.any == nil:
		return "terms = " + c.term.String()
	}
	var parts, terms []string
	for _, need := range c.all {
		parts = append(parts, need.filter())
	}
	if parts != nil {
		return "(" + strings.Join(parts, " AND ") + ")"
	}
	for _, choice := range c.any {
		if choice.all == nil {
			terms = append(terms, choice.term.String())
		} else {
			parts = append(parts, choice.filter())
		}
	}
	return "(" + strings.Join(append(parts, "terms IN ["+strings.Join(terms, ",")+"]"), " OR ") + ")"
}

func hitOf(fields meilisearch.Hit, tier int) (Hit, error) {
	hit := Hit{Tier: tier}
	err := errors.Join(json.Unmarshal(fields["id"], &hit.ID), json.Unmarshal(fields["card"], &hit.Card))
	for i := range hit.Numbers {
		err = errors.Join(err, json.Unmarshal(fields[columnName(i)], &hit.Numbers[i]))
	}
	return hit, err
}
