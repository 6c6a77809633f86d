package readapi

import (
	"storyhall/events"
	"storyhall/projections"
	"storyhall/projections/catalog"
)

// Category is a category with those below it.
type Category struct {
	events.Category
	Children []Category `json:"children,omitempty"`
}

// Label is a category as an album names it.
type Label struct {
	ID   string      `json:"id"`
	Name events.Name `json:"name"`
}

var categoryTree = projections.NewCache(func(r *projections.Reader, _ string) (*Encoded[List[Category]], error) {
	return Encode(List[Category]{Items: categoriesUnder(r, "")}, true)
})

func categoriesUnder(r *projections.Reader, id string) []Category {
	children := []Category{}
	for _, c := range catalog.Categories.Under(r, id) {
		children = append(children, Category{c, categoriesUnder(r, c.ID)})
	}
	return children
}

// Categories returns the whole tree, in one page.
func Categories(q *Query, _ None) (*Encoded[List[Category]], error) {
	return categoryTree.Get(q.Reader, "")
}

// Pinned returns the pinned categories of a tree, of any level, in order.
func Pinned(tree []Category) (pinned []Category) {
	for _, c := range tree {
		if c.Pinned {
			pinned = append(pinned, c)
		}
		pinned = append(pinned, Pinned(c.Children)...)
	}
	return pinned
}
