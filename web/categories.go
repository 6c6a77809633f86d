package web

import (
	"github.com/a-h/templ"

	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/readapi"
)

func mountCategories(pages *Pages) {
	pages.Link(MainMenu, Link{20, "/categories", "categories.title", "", access.Anyone})
	pages.Link(HomeMenu, Link{10, "/categories", "categories.title", "grid", access.Anyone})
	pages.Link(ConsoleMenu, Link{40, "/console/categories", "categories.title", "", access.Administrator})

	pages.Section(HomeSlot, 8, func(p *Page, _ string) (templ.Component, error) {
		return pinnedCategories(p, readapi.Pinned(p.categories())), nil
	})
	pages.Handle("/categories", access.Anyone, func(p *Page) (templ.Component, error) {
		p.Title = p.T("categories.title")
		return categoriesPage(p), nil
	})
	pages.Handle("/categories/{id}", access.Anyone, func(p *Page) (templ.Component, error) {
		path, err := p.categoryPath()
		if err != nil {
			return nil, err
		}
		albums, err := readapi.Albums(p.Query, readapi.AlbumFilter{Paging: p.Paging(36), Category: p.ID().ID, Tag: p.Param("tag")})
		return categoryPage(p, path, albums), err
	})
	pages.Handle("/console/categories", access.Administrator, func(p *Page) (templ.Component, error) {
		p.Title = p.T("categories.title")
		return consoleCategories(p), nil
	})
	pages.Handle("/console/categories/{id}", access.Administrator, func(p *Page) (templ.Component, error) {
		path, err := p.categoryPath()
		return consoleCategory(p, path), err
	})
}

// categories returns the tree of categories. A failure fails the page.
func (p *Page) categories() []readapi.Category {
	tree, err := readapi.Categories(p.Query, readapi.None{})
	if err != nil {
		p.Fail(err)
		return nil
	}
	return tree.Value.Items
}

// categoryPath returns the category that the page is about, after its ancestors, and names the page for it.
func (p *Page) categoryPath() ([]readapi.Category, error) {
	path := pathTo(p.categories(), p.ID().ID)
	if path == nil {
		return nil, album.ErrNoSuchCategory
	}
	p.Title = path[len(path)-1].Name.In(p.Lang)
	return path, nil
}

func pathTo(tree []readapi.Category, id string) []readapi.Category {
	for _, c := range tree {
		if below := pathTo(c.Children, id); below != nil || c.ID == id {
			return append([]readapi.Category{c}, below...)
		}
	}
	return nil
}
