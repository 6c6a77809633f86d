package catalog

import (
	_ "embed"
	"regexp"
	"strings"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/album"
)

// shipped is an outline of English|Chinese names. A star pins a category, and a line with # is a tag group.
//
//go:embed shipped.txt
var shipped string

// ShipCategories gives a new site its categories. Their ids are their English names, as in science-fiction.
func ShipCategories(tx *commands.Tx, _ string) error {
	var all []events.Category
	var parents [album.Levels + 1]string
	for line := range strings.Lines(shipped) {
		text := strings.TrimSpace(line)
		if group, is := strings.CutPrefix(text, "# "); is {
			top := &all[len(all)-1]
			top.TagGroups = append(top.TagGroups, shippedGroup(group))
			continue
		}
		level := strings.Index(line, text) / 2
		text, pinned := strings.CutSuffix(text, "*")
		id, name := shippedName(text)
		parents[level+1] = id
		all = append(all, events.Category{ID: id, Parent: parents[level], Name: name, Order: 10 * (len(all) + 1), Pinned: pinned})
	}
	tx.Emit(events.Site, events.CategoriesSaved{Categories: all})
	return nil
}

func shippedGroup(text string) (group events.TagGroup) {
	title, tags, _ := strings.Cut(text, ": ")
	_, group.Name = shippedName(title)
	for tag := range strings.SplitSeq(tags, ", ") {
		id, name := shippedName(tag)
		group.Tags = append(group.Tags, events.Tag{ID: id, Name: name})
	}
	return group
}

var notInID = regexp.MustCompile(`[^a-z0-9]+`)

func shippedName(text string) (id string, name events.Name) {
	name.En, name.Zh, _ = strings.Cut(text, "|")
	return notInID.ReplaceAllString(strings.ToLower(name.En), "-"), name
}
