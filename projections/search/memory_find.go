package search

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"
)

var docLists = sync.Pool{New: func() any { return new([]uint32) }}

// Find implements Index.
func (m *Memory) Find(_ context.Context, r Request) (Found, error) {
	c, buffer := m.current(), docLists.Get().(*[]uint32)
	defer docLists.Put(buffer)
	list := func(docs *roaring.Bitmap) []uint32 {
		n := int(docs.GetCardinality())
		*buffer = slices.Grow((*buffer)[:0], n)[:n]
		return *docs.ToExistingArray(buffer)
	}
	c.mu.RLock()
	defer c.mu.RUnlock()

	tiers := r.plan(c.postings.size)
	left := c.matches(r, tiers, list)
	found := Found{Total: int(left.GetCardinality())}
	if r.Count {
		found.Counts = c.labels.count(list(left), c.labelSets)
	}
	wanted := min(r.Limit, found.Total)
	found.Hits = make([]Hit, 0, wanted)
	for tier := 0; len(found.Hits) < wanted; tier++ {
		these := left
		if tier < len(tiers)-1 {
			if tiers[tier] == nil || slices.Contains(tiers[:tier], tiers[tier]) {
				continue
			}
			these = c.postings.meeting(tiers[tier], left)
		}
		for _, doc := range c.best(list(these), r.Sort, wanted-len(found.Hits)) {
			found.Hits = append(found.Hits, c.hit(doc, tier))
		}
		if len(found.Hits) < wanted && !these.IsEmpty() {
			left = roaring.AndNot(left, these)
		}
	}
	return found, nil
}

func (c *memoryCopy) matches(r Request, tiers []*condition, list func(*roaring.Bitmap) []uint32) (docs *roaring.Bitmap) {
	if r.Only != nil {
		docs = c.withIDs(r.Only)
	}
	if tiers != nil {
		docs = c.postings.meeting(tiers[len(tiers)-1], docs)
	}
	for _, group := range r.Filters {
		docs = c.labels.having(group, docs)
	}
	if docs == nil {
		docs = &c.live
	} else if len(r.Filters) == 0 && len(c.stored) > len(c.numbered) { // the dead have no labels
		docs = roaring.And(docs, &c.live)
	}
	if len(r.Except) > 0 {
		docs = roaring.AndNot(docs, c.withIDs(r.Except))
	}
	for _, within := range r.Ranges {
		column := c.columns[within.Column]
		docs = roaring.BitmapOf(slices.DeleteFunc(list(docs), func(doc uint32) bool {
			return column[doc] < within.Least || column[doc] > within.Most
		})...)
	}
	return docs
}

func (c *memoryCopy) withIDs(ids []string) *roaring.Bitmap {
	docs := roaring.New()
	for _, id := range ids {
		if doc, known := c.numbered[id]; known {
			docs.Add(doc)
		}
	}
	return docs
}

// best returns the first few of docs, in order, and overwrites docs to do so.
func (c *memoryCopy) best(docs []uint32, sort Sort, few int) []uint32 {
	column, sign := c.columns[sort.Column], 1.0
	if sort.Ascending {
		sign = -1
	}
	order := func(a, b uint32) int {
		if column[a] != column[b] {
			return cmp.Compare(sign*column[b], sign*column[a])
		} else if c.idStarts[a] != c.idStarts[b] {
			return cmp.Compare(c.idStarts[b], c.idStarts[a])
		}
		return cmp.Compare(c.stored[b].id, c.stored[a].id)
	}
	// Newer documents win ties, so they go first: then few of the others get past the worst that is kept.
	slices.Reverse(docs)
	kept := docs[:min(len(docs), few)]
	slices.SortFunc(kept, order)
	for rest := docs[len(kept):]; len(rest) > 0; kept = kept[:few] {
		least, leastID := sign*column[kept[few-1]], c.idStarts[kept[few-1]]
		next := 0
		for ; next < len(rest) && len(kept) < 2*few; next++ {
			if doc := rest[next]; sign*column[doc] > least || sign*column[doc] == least && c.idStarts[doc] >= leastID {
				kept = append(kept, doc)
			}
		}
		rest = rest[next:]
		slices.SortFunc(kept, order)
	}
	return kept
}

func (c *memoryCopy) hit(doc uint32, tier int) Hit {
	h := Hit{ID: c.stored[doc].id, Card: c.stored[doc].card, Tier: tier}
	for i, column := range c.columns {
		h.Numbers[i] = column[doc]
	}
	return h
}
