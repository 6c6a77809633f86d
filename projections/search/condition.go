package search

import (
	"cmp"
	"slices"
)

// condition is a term that a document must have, or any or all of other conditions. Nothing meets nil.
type condition struct {
	term     term
	any, all []*condition
	size     int // at most this many documents meet it, as far as the index can say
}

func anyOf(choices ...*condition) *condition {
	var one *condition
	count, size := 0, 0
	for _, c := range choices {
		if c != nil {
			one, count, size = c, count+1, size+c.size
		}
	}
	if count <= 1 {
		return one
	}
	either := &condition{any: make([]*condition, 0, count), size: size}
	for _, c := range choices {
		if c != nil && c.any != nil {
			either.any = append(either.any, c.any...)
		} else if c != nil {
			either.any = append(either.any, c)
		}
	}
	return either
}

// allOf puts the rarest need first, so that the others are tried on few documents.
func allOf(needs ...*condition) *condition {
	if len(needs) == 0 || slices.Contains(needs, nil) {
		return nil
	}
	if len(needs) == 1 {
		return needs[0]
	}
	all := slices.Clone(needs)
	slices.SortStableFunc(all, func(a, b *condition) int { return cmp.Compare(a.size, b.size) })
	return &condition{all: all, size: all[0].size}
}
