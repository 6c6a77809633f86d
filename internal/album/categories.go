package album

import (
	"slices"
	"strings"

	"storyhall/events"
	"storyhall/internal/store"
)

// Levels is how deep categories go.
const Levels = 3

// Categories is the tree of categories.
type Categories struct {
	store.Docs[events.Category]
	children store.Sets
}

// Save applies an events.CategoriesSaved to one category.
func (cs Categories) Save(w Folder, c events.Category) {
	cs.Remove(w, c.ID)
	cs.Put(w, c.ID, c)
	cs.children.Add(w, c.Parent, store.Rank(c.Order, c.ID))
}

// Remove applies an events.CategoryDeleted.
func (cs Categories) Remove(w Folder, id string) {
	if c, found := cs.Find(w, id); found {
		cs.children.Remove(w, c.Parent, store.Rank(c.Order, id))
		cs.Delete(w, id)
	}
}

// Under returns a category's children in order or, for no id, the top categories.
func (cs Categories) Under(r store.Reader, id string) (children []events.Category) {
	for member := range cs.children.All(r, id) {
		children = append(children, cs.Get(r, store.ID(member)))
	}
	return children
}

// Path returns a category after its ancestors, or nothing if there is none.
func (cs Categories) Path(r store.Reader, id string) (path Path) {
	for id != "" {
		c, found := cs.Find(r, id)
		if !found {
			break
		}
		path, id = append(path, c), c.Parent
	}
	slices.Reverse(path)
	return path
}

// Path is a category after its ancestors.
type Path []events.Category

// Tags returns those of the top category's tags that have one of the ids.
func (p Path) Tags(ids []string) (tags []events.Tag) {
	return slices.DeleteFunc(p.AllTags(), func(tag events.Tag) bool { return !slices.Contains(ids, tag.ID) })
}

// AllTags returns the tags that an album in the category may have.
func (p Path) AllTags() (tags []events.Tag) {
	if len(p) > 0 {
		for _, group := range p[0].TagGroups {
			tags = append(tags, group.Tags...)
		}
	}
	return tags
}

// Called reports whether a name, in either language and any letter case, is that word.
func Called(n events.Name, word string) bool {
	word = strings.TrimSpace(word)
	return word != "" && (strings.EqualFold(n.En, word) || strings.EqualFold(n.Zh, word))
}
