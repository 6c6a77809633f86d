package web

import (
	"github.com/a-h/templ"

	"storyhall/readapi"
)

// show makes a page from a query and its template.
func show[A any](title string, query func(*Page) (A, error), page func(*Page, A) templ.Component) Render {
	return func(p *Page) (templ.Component, error) {
		p.Title = p.T(title)
		answer, err := query(p)
		return page(p, answer), err
	}
}

// paged adapts a list's query to show.
func paged[A any](limit int, query func(*readapi.Query, readapi.Paging) (A, error)) func(*Page) (A, error) {
	return func(p *Page) (A, error) { return query(p.Query, p.Paging(limit)) }
}

// asked returns the answer of a page's further query. A failure fails the page.
func asked[I, A any](p *Page, query func(*readapi.Query, I) (A, error), in I) A {
	answer, err := query(p.Query, in)
	if err != nil {
		p.Fail(err)
	}
	return answer
}
