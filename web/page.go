package web

import (
	"fmt"
	"io"
	"net/url"
	"strings"
	"time"

	"github.com/a-h/templ"

	"storyhall/internal/httpapi"
	"storyhall/internal/money"
	"storyhall/readapi"
)

// Page is one page while it is being rendered, for one person in their language.
type Page struct {
	*readapi.Query
	Lang  string
	Title string

	pages *Pages
}

func (pages *Pages) page(q *readapi.Query) *Page {
	return &Page{Query: q, Lang: httpapi.Language(q.HTTP), pages: pages}
}

func (p *Page) render(w io.Writer, render Render) error {
	body, err := render(p)
	if err == nil {
		err = layout(p, body).Render(p.Context(), w)
	}
	return p.Outcome(err)
}

// ID returns the {id} of the page's path.
func (p *Page) ID() readapi.ByID { return readapi.ByID{ID: p.HTTP.PathValue("id")} }

// Param returns a query parameter.
func (p *Page) Param(name string) string { return p.HTTP.URL.Query().Get(name) }

// Paging returns the page of a list that the address asks for.
func (p *Page) Paging(limit int) readapi.Paging {
	return readapi.Paging{Limit: limit, Cursor: p.Param("cursor")}
}

// With returns this page's address with one query parameter changed, or removed if the value is empty.
func (p *Page) With(name, value string) templ.SafeURL {
	query := p.HTTP.URL.Query()
	query.Del("cursor")
	if query.Del(name); value != "" {
		query.Set(name, value)
	}
	return templ.URL((&url.URL{Path: p.HTTP.URL.Path, RawQuery: query.Encode()}).String())
}

// Next returns the path that the address asks to go on to, if it is on this site.
func (p *Page) Next() string { return localPath(p.Param("next")) }

func localPath(path string) string {
	if u, err := url.Parse(path); err != nil || u.Host != "" || !strings.HasPrefix(path, "/") ||
		strings.HasPrefix(path, "//") || strings.Contains(path, `\`) {
		return "/"
	}
	return path
}

// Asset returns the lasting address of a file under static/.
func (p *Page) Asset(name string) string { return p.pages.assets.url(name) }

// Money spells an amount.
func (p *Page) Money(amount money.Amount) string {
	return money.Format(amount, p.Site().Currency, p.Lang)
}

// Decimal spells an amount as the value of an <input data-money>.
func (p *Page) Decimal(amount money.Amount) string { return money.Decimal(amount, p.Site().Currency) }

// Date spells the day of an instant, in the site's time zone.
func (p *Page) Date(t time.Time) string { return t.In(p.Site().Zone()).Format(p.T("format.date")) }

// Time spells an instant to the minute, in the site's time zone.
func (p *Page) Time(t time.Time) string { return t.In(p.Site().Zone()).Format(p.T("format.time")) }

// clock spells a length of audio, as 3:07 or 1:02:03.
func clock(ms int64) string {
	s := (ms + 500) / 1000
	if s >= 3600 {
		return fmt.Sprintf("%d:%02d:%02d", s/3600, s/60%60, s%60)
	}
	return fmt.Sprintf("%d:%02d", s/60, s%60)
}
