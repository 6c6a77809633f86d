package events

// Name is what something is called in the site's languages. One of them may be empty.
type Name struct {
	En string `json:"en" required:"false" maxLength:"60"`
	Zh string `json:"zh" required:"false" maxLength:"60"`
}

// In returns the name in a language, or else in the other.
func (n Name) In(lang string) string {
	if n.En == "" || lang == "zh" && n.Zh != "" {
		return n.Zh
	}
	return n.En
}

// Tag is one value of a tag group.
type Tag struct {
	ID   string `json:"id" required:"false" maxLength:"64" doc:"Left out for a new tag"`
	Name Name   `json:"name"`
}

// TagGroup is one way to tell a top category's albums apart, such as by their narration.
type TagGroup struct {
	Name Name  `json:"name"`
	Tags []Tag `json:"tags" maxItems:"50"`
}

// Category is a shelf for albums.
type Category struct {
	ID        string     `json:"id"`
	Parent    string     `json:"parent_id,omitempty"`
	Name      Name       `json:"name"`
	Order     int        `json:"order" doc:"Among its siblings, the lowest first"`
	Pinned    bool       `json:"pinned,omitempty" doc:"Whether the home page shows it"`
	TagGroups []TagGroup `json:"tag_groups,omitempty" doc:"Of a top category"`
}

// CategoriesSaved creates or replaces categories, parents first. A category never changes its parent.
type CategoriesSaved struct {
	Categories []Category `json:"categories"`
}

// CategoryDeleted does away with its subject, an empty category.
type CategoryDeleted struct{}

func init() {
	define[CategoriesSaved]("categories.saved")
	define[CategoryDeleted]("category.deleted")
}
