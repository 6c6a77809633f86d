package search

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
)

// PromotionWeight is how many times more a promoted document weighs.
const PromotionWeight = 10

// Query is a Request for one page of results.
type Query struct {
	Request
	Offset int
	// Promoted holds the ids of documents that are marked, if they match. If Weighed is set, the number that they
	// sort by also counts tenfold, from 1 rather than 0, but never lifts them over a better match.
	Promoted []string
	Weighed  bool
}

// Run answers the query from an index. The labels of a group that is filtered by are counted as if it were not,
// so that each count says what choosing that label instead would find.
func (q Query) Run(ctx context.Context, index Index) (Found, error) {
	r := q.Request
	r.Limit += q.Offset
	found, err := index.Find(ctx, r)
	if err == nil && q.Weighed && len(q.Promoted) > 0 {
		found.Hits, err = q.promote(ctx, index, found.Hits)
	}
	if err == nil && q.Count {
		err = q.countAlternatives(ctx, index, found.Counts)
	}
	if err != nil {
		return Found{}, err
	}
	found.Hits = found.Hits[min(q.Offset, len(found.Hits)):min(r.Limit, len(found.Hits))]
	for i, hit := range found.Hits {
		found.Hits[i].Promoted = slices.Contains(q.Promoted, hit.ID)
	}
	return found, nil
}

// promote adds the promoted matches to the best of all, and orders them by their weight.
func (q Query) promote(ctx context.Context, index Index, best []Hit) ([]Hit, error) {
	r := q.Request
	r.Only, r.Limit, r.Count = q.Promoted, len(q.Promoted), false
	promoted, err := index.Find(ctx, r)
	hits := slices.DeleteFunc(best, func(h Hit) bool { return slices.Contains(q.Promoted, h.ID) })
	for _, h := range promoted.Hits {
		h.Promoted = true
		hits = append(hits, h)
	}
	weight := func(h Hit) float64 {
		if h.Promoted {
			return PromotionWeight * (1 + h.Numbers[q.Sort.Column])
		}
		return 1 + h.Numbers[q.Sort.Column]
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(a.Tier, b.Tier), cmp.Compare(weight(b), weight(a))) })
	return hits, err
}

func (q Query) countAlternatives(ctx context.Context, index Index, counts map[string]int) error {
	for i, labels := range q.Filters {
		r := q.Request
		r.Filters, r.Limit = slices.Delete(slices.Clone(q.Filters), i, i+1), 0
		without, err := index.Find(ctx, r)
		if err != nil {
			return err
		}
		group, _, _ := strings.Cut(labels[0], ":")
		maps.DeleteFunc(without.Counts, func(label string, _ int) bool { return !strings.HasPrefix(label, group+":") })
		maps.Copy(counts, without.Counts)
	}
	return nil
}
