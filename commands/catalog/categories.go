package catalog

import (
	"net/http"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/problem"
	"storyhall/internal/store"
)

const (
	maxSiblings  = 200
	maxNameRunes = 60
)

// The refusals about categories.
var (
	ErrCategoryInUse = problem.New(http.StatusConflict, "category_in_use", "Move this category's albums and delete its subcategories first.")
	ErrCategoryName  = problem.New(http.StatusConflict, "category_name_taken", "A category beside this one has that name.")
)

func init() {
	commands.Fold(func(s *commands.State, _ *events.Event, d events.CategoriesSaved) {
		for _, c := range d.Categories {
			Categories.Save(s, c)
		}
	})
	commands.Fold(func(s *commands.State, e *events.Event, _ events.CategoryDeleted) { Categories.Remove(s, e.Subject) })
}

// NewCategory adds a category after its siblings.
type NewCategory struct {
	Parent string      `json:"parent_id" required:"false" maxLength:"64" doc:"Empty for a top category"`
	Name   events.Name `json:"name"`
	Pinned bool        `json:"pinned" required:"false"`
}

// AddCategory decides NewCategory.
func AddCategory(tx *commands.Tx, c NewCategory) (commands.Created, error) {
	path, siblings := Categories.Path(tx, c.Parent), Categories.Under(tx, c.Parent)
	category := events.Category{ID: tx.NewID(), Parent: c.Parent, Name: c.Name, Pinned: c.Pinned, Order: 10}
	switch {
	case c.Parent != "" && path == nil:
		return commands.Created{}, album.ErrNoSuchCategory
	case len(path) >= album.Levels || len(siblings) >= maxSiblings:
		return commands.Created{}, problem.ErrInvalid.Withf("Categories go %d levels deep, with at most %d side by side.", album.Levels, maxSiblings)
	case len(siblings) > 0:
		category.Order += siblings[len(siblings)-1].Order
	}
	return commands.Created{ID: category.ID}, saveCategory(tx, category)
}

// OneCategory names the category of a command that needs nothing more.
type OneCategory struct {
	ID string `path:"id" json:"-"`
}

// ChangeCategory changes the parts of a category that it names.
type ChangeCategory struct {
	OneCategory
	Name      *events.Name       `json:"name,omitempty"`
	Order     *int               `json:"order,omitempty" minimum:"0" maximum:"1000000"`
	Pinned    *bool              `json:"pinned,omitempty"`
	TagGroups *[]events.TagGroup `json:"tag_groups,omitempty" maxItems:"10" doc:"Replaces them all. Albums lose a tag that is left out"`
}

// EditCategory decides ChangeCategory.
func EditCategory(tx *commands.Tx, c ChangeCategory) error {
	category, found := Categories.Find(tx, c.ID)
	if !found {
		return album.ErrNoSuchCategory
	}
	album.Set(&category.Name, c.Name)
	album.Set(&category.Order, c.Order)
	album.Set(&category.Pinned, c.Pinned)
	if c.TagGroups != nil {
		var err error
		if category.TagGroups, err = checkedGroups(tx, category, *c.TagGroups); err != nil {
			return err
		}
	}
	return saveCategory(tx, category)
}

func checkedGroups(tx *commands.Tx, c events.Category, groups []events.TagGroup) (checked []events.TagGroup, err error) {
	if c.Parent != "" && len(groups) > 0 {
		return nil, problem.ErrInvalid.Withf("Only a top category has tag groups.")
	}
	unclaimed := album.Path{c}.AllTags()
	for _, group := range groups {
		if group.Name, err = checkedName(group.Name); err != nil {
			return nil, err
		}
		group.Tags = slices.Clone(group.Tags)
		for i := range group.Tags {
			tag := &group.Tags[i]
			if tag.Name, err = checkedName(tag.Name); err != nil {
				return nil, err
			}
			switch at := slices.IndexFunc(unclaimed, func(old events.Tag) bool { return old.ID == tag.ID }); {
			case tag.ID == "":
				tag.ID = tx.NewID()
			case at < 0:
				return nil, problem.ErrInvalid.Withf("The tag id “%s” is not of this category, or comes twice.", tag.ID)
			default:
				unclaimed = slices.Delete(unclaimed, at, at+1)
			}
		}
		checked = append(checked, group)
	}
	return checked, nil
}

func checkedName(n events.Name) (events.Name, error) {
	n = events.Name{En: strings.TrimSpace(n.En), Zh: strings.TrimSpace(n.Zh)}
	if longest := max(utf8.RuneCountInString(n.En), utf8.RuneCountInString(n.Zh)); longest == 0 || longest > maxNameRunes {
		return n, problem.ErrInvalid.Withf("Give a name in English or Chinese, of at most %d characters.", maxNameRunes)
	}
	return n, nil
}

func saveCategory(tx *commands.Tx, c events.Category) (err error) {
	if c.Name, err = checkedName(c.Name); err != nil {
		return err
	}
	for _, sibling := range Categories.Under(tx, c.Parent) {
		if sibling.ID != c.ID && (album.Called(sibling.Name, c.Name.En) || album.Called(sibling.Name, c.Name.Zh)) {
			return ErrCategoryName
		}
	}
	tx.Emit(c.ID, events.CategoriesSaved{Categories: []events.Category{c}})
	return nil
}

// DeleteCategory does away with a category that holds nothing.
func DeleteCategory(tx *commands.Tx, c OneCategory) error {
	switch {
	case !Categories.Has(tx, c.ID):
		return album.ErrNoSuchCategory
	case len(Categories.Under(tx, c.ID)) > 0 || len(tables.Filed.Range(tx, c.ID, store.Range{Limit: 1})) > 0:
		return ErrCategoryInUse
	}
	tx.Emit(c.ID, events.CategoryDeleted{})
	return nil
}

// CategoryByNames returns the id of the category at a path of names, in either language, such as Podcasts, News.
// The first name may be of any level. For an administrator it creates what is missing; for others it returns as
// much of the path as there is, which may be nothing.
func CategoryByNames(tx *commands.Tx, names []string) (id string, err error) {
	for _, name := range names {
		if name = strings.TrimSpace(name); name == "" {
			continue
		}
		if found := categoryCalled(tx, id, name); found != "" {
			id = found
			continue
		}
		if !tx.Actor.Is(access.Administrator) || len(Categories.Path(tx, id)) == album.Levels ||
			utf8.RuneCountInString(name) > maxNameRunes || len(Categories.Under(tx, id)) >= maxSiblings {
			break
		}
		wish := NewCategory{Parent: id, Name: events.Name{En: name}}
		if strings.ContainsFunc(name, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
			wish.Name = events.Name{Zh: name}
		}
		created, err := AddCategory(tx, wish)
		if err != nil {
			return "", err
		}
		id = created.ID
	}
	return id, nil
}

// categoryCalled searches below a category, the nearest level first.
func categoryCalled(tx *commands.Tx, parent, name string) string {
	for queue := Categories.Under(tx, parent); len(queue) > 0; {
		if at := slices.IndexFunc(queue, func(c events.Category) bool { return album.Called(c.Name, name) }); at >= 0 {
			return queue[at].ID
		}
		var next []events.Category
		for _, c := range queue {
			next = append(next, Categories.Under(tx, c.ID)...)
		}
		queue = next
	}
	return ""
}

// TagsByNames returns the ids of those of a category's tags that have one of the names.
func TagsByNames(tx *commands.Tx, category string, names []string) (ids []string) {
	for _, tag := range Categories.Path(tx, category).AllTags() {
		if slices.ContainsFunc(names, func(name string) bool { return album.Called(tag.Name, name) }) {
			ids = append(ids, tag.ID)
		}
	}
	return ids
}
