package readapi

import (
	"cmp"

	"storyhall/internal/store"
)

const defaultLimit = 20

// Paging asks for one page of a list.
type Paging struct {
	Limit  int    `query:"limit" minimum:"1" maximum:"100" doc:"20 by default"`
	Cursor string `query:"cursor" maxLength:"200" doc:"The next_cursor of the page before"`
}

// List is one page of a list.
type List[T any] struct {
	Items      []T     `json:"items"`
	NextCursor *string `json:"next_cursor" doc:"Null on the last page"`
}

// Order is the direction in which a set is listed.
type Order bool

// The directions.
const (
	Ascending  Order = false
	Descending Order = true
)

// list returns a page of a set, with each id in it turned into an item. Those that item declines are left out.
func list[T any](r store.Reader, sets store.Sets, owner string, order Order, p Paging, item func(id string) (T, bool)) List[T] {
	limit := cmp.Or(p.Limit, defaultLimit)
	return pageOf(sets.Range(r, owner, store.Range{After: p.Cursor, Descending: bool(order), Limit: limit + 1}), limit, item)
}

// pageOf makes a page of the first members, which must be more than limit if another page follows.
func pageOf[T any](members []string, limit int, item func(id string) (T, bool)) List[T] {
	page := List[T]{Items: make([]T, 0, len(members))}
	if len(members) > limit {
		members, page.NextCursor = members[:limit], &members[limit-1]
	}
	for _, member := range members {
		if value, ok := item(store.ID(member)); ok {
			page.Items = append(page.Items, value)
		}
	}
	return page
}
