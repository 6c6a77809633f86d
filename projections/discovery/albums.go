package discovery

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"storyhall/events"
	"storyhall/internal/markdown"
	"storyhall/internal/store"
	"storyhall/projections"
	"storyhall/projections/catalog"
	"storyhall/projections/identity"
	"storyhall/projections/listening"
	"storyhall/projections/search"
)

// The columns of an album's numbers.
const (
	Heat = iota
	Plays
	Subscriptions
	Purchases
	Comments
	Published
)

// The groups of an album's labels. Its tags are in a group for each tag group.
const (
	InCategory = "category:"
	WithAccess = "access:"
	IsFinished = "finished:"
)

// TagLabels returns the labels of those tags of a top category that are among ids, for each group that has any.
func TagLabels(top events.Category, ids []string) (groups [][]string) {
	for i, group := range top.TagGroups {
		var labels []string
		for _, tag := range group.Tags {
			if slices.Contains(ids, tag.ID) {
				labels = append(labels, "tag-"+top.ID+"-"+strconv.Itoa(i)+":"+tag.ID)
			}
		}
		if labels != nil {
			groups = append(groups, labels)
		}
	}
	return groups
}

// Card is what a list of results shows of an album. Every album's is in memory, hence the short names.
type Card struct {
	Title   string `json:"t"`
	Author  string `json:"a,omitempty"`
	Creator string `json:"n,omitempty"`
	Cover   string `json:"c,omitempty"`
	Access  string `json:"x"`
}

// Albums is the source of an index of the listed albums. Without words it serves only to browse and to chart them.
func Albums(name string, words bool) search.Source {
	return search.Source{
		Name: name, Version: 1, Changed: catalog.Changed, Counted: listening.StatsChanged, Numbers: numbersOf,
		Mentions: []search.Mention{{Changed: identity.Renamed, In: listedBy}},
		Load:     func(r *projections.Reader, id string) (search.Document, bool) { return documentOf(r, id, words) },
	}
}

func documentOf(r *projections.Reader, id string, words bool) (d search.Document, listed bool) {
	a := catalog.Albums.Get(r, id)
	if !a.Listed() {
		return d, false
	}
	creator := identity.Name(r, a.Owner)
	card, _ := json.Marshal(Card{a.Title, a.Author, creator, a.Cover, a.Terms.Access}) // it is only strings
	d = search.Document{ID: id, Card: string(card), Labels: []string{WithAccess + a.Terms.Access, IsFinished + strconv.FormatBool(a.Finished)}}
	if words {
		d.Title, d.Creator, d.Intro = a.Title, a.Author+"\n"+creator, wordsOf(a.Intro)
	}
	for _, c := range catalog.Categories.Path(r, a.Category) {
		d.Labels = append(append(d.Labels, InCategory+c.ID), slices.Concat(TagLabels(c, a.Tags)...)...)
	}
	copy(d.Numbers[:], numbersOf(r, id))
	d.Numbers[Published] = float64(a.PublishedAt.UnixMilli())
	return d, true
}

// wordsOf renders Markdown only if that could change its words, as rendering costs more than all the analysis.
func wordsOf(intro string) string {
	if strings.ContainsAny(intro, "<[&*_") {
		return markdown.Text(intro)
	}
	return intro
}

func numbersOf(r *projections.Reader, id string) []float64 {
	s := listening.AlbumStats.Get(r, id)
	return []float64{
		Heat:  float64(2*s.Plays+3*s.Subscriptions+4*s.Purchases+s.Comments) / 10,
		Plays: float64(s.Plays), Subscriptions: float64(s.Subscriptions), Purchases: float64(s.Purchases), Comments: float64(s.Comments),
	}
}

func listedBy(r *projections.Reader, user string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for member := range catalog.Listed.All(r, user) {
			if !yield(store.ID(member)) {
				return
			}
		}
	}
}
