package web

import (
	"net/url"
	"slices"

	"github.com/a-h/templ"

	"storyhall/readapi"
)

// searchFilter is a row of options on the search page.
type searchFilter struct {
	name    string
	options []searchOption
}

// searchOption leads to the same search with the option chosen or, if it is chosen, without it.
type searchOption struct {
	label  string
	link   templ.SafeURL
	count  int
	chosen bool
}

func (f *searchFilter) offer(label string, count int, chosen bool, link templ.SafeURL) {
	if count > 0 || chosen {
		f.options = append(f.options, searchOption{label, link, count, chosen})
	}
}

// searchFilters returns a row for each level down to the chosen category, for its tag groups, and for the rest.
func searchFilters(p *Page, in readapi.Search, counts map[string]map[string]int) (filters []searchFilter, _ error) {
	tree, err := readapi.Categories(p.Query, readapi.None{})
	if err != nil {
		return nil, err
	}
	var top readapi.Category
	for level, name := tree.Value.Items, p.T("search.category"); len(level) > 0; {
		row, below := searchFilter{name: name}, []readapi.Category(nil)
		for _, c := range level {
			chosen, next := reaches(c, in.Category), c.ID
			if chosen {
				below, name, next = c.Children, c.Name.In(p.Lang), c.Parent
			}
			if chosen && c.Parent == "" {
				top = c
			}
			row.offer(c.Name.In(p.Lang), counts["category"][c.ID], chosen, p.searchWith(func(query url.Values) {
				if query.Set("category", next); c.Parent == "" { // tags belong to a top category
					query.Del("tag")
				}
			}))
		}
		filters, level = append(filters, row), below
	}
	for _, group := range top.TagGroups {
		row := searchFilter{name: group.Name.In(p.Lang)}
		for _, tag := range group.Tags {
			row.offer(tag.Name.In(p.Lang), counts["tag"][tag.ID], slices.Contains(in.Tags, tag.ID), p.toggled("tag", tag.ID, true))
		}
		filters = append(filters, row)
	}
	for _, f := range []struct {
		name   string
		values []string
	}{{"access", accessKinds}, {"finished", []string{"true", "false"}}} {
		row := searchFilter{name: p.T("search." + f.name)}
		for _, value := range f.values {
			row.offer(p.T("search."+f.name+"."+value), counts[f.name][value], p.Param(f.name) == value, p.toggled(f.name, value, false))
		}
		filters = append(filters, row)
	}
	return slices.DeleteFunc(filters, func(f searchFilter) bool { return f.options == nil }), nil
}

func reaches(c readapi.Category, id string) bool {
	return c.ID == id || slices.ContainsFunc(c.Children, func(child readapi.Category) bool { return reaches(child, id) })
}

// toggled returns this search with a value of a parameter turned on or off.
func (p *Page) toggled(name, value string, several bool) templ.SafeURL {
	return p.searchWith(func(query url.Values) {
		if at := slices.Index(query[name], value); at >= 0 {
			query[name] = slices.Delete(query[name], at, at+1)
		} else if several {
			query.Add(name, value)
		} else {
			query.Set(name, value)
		}
	})
}

func (p *Page) searchWith(change func(url.Values)) templ.SafeURL {
	query := p.HTTP.URL.Query()
	query.Del("cursor")
	change(query)
	return templ.URL("/search?" + query.Encode())
}
