// Package web renders the pages, from the same queries as the API. Its scripts change things only through the API.
package web

//go:generate go tool templ generate -log-level error

import (
	"bytes"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"storyhall/internal/access"
	"storyhall/internal/problem"
	"storyhall/readapi"
)

// Audio may come from a CDN, or from the host that a linked podcast names. Nothing else comes from elsewhere.
const contentPolicy = "default-src 'self'; img-src 'self' data: blob:; media-src * blob:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// Pages is the site as a browser sees it. Each area mounts its own pages, links and sections.
type Pages struct {
	router   chi.Router
	api      *readapi.API
	assets   *assets
	text     *catalogue
	menus    map[Menu][]Link
	sections map[Slot][]section
	visits   readapi.Visits
	roles    map[string]access.Role // who may see each page; the OpenAPI document lists them as x-pages
}

// Render builds the body of a page.
type Render func(*Page) (templ.Component, error)

// New serves the style sheet and the scripts.
func New(router chi.Router, api *readapi.API) (*Pages, error) {
	text, err := loadText()
	if err != nil {
		return nil, err
	}
	assets, err := loadAssets(text)
	if err != nil {
		return nil, err
	}
	router.Get(assetPath+"{version}/*", assets.serve)
	router.Get("/language/{lang}", chooseLanguage)
	roles := map[string]access.Role{}
	api.Huma.OpenAPI().Extensions = map[string]any{"x-pages": roles}
	return &Pages{router: router, api: api, assets: assets, text: text, menus: map[Menu][]Link{}, sections: map[Slot][]section{}, roles: roles}, nil
}

// Handle serves a page to those who have a role. A stranger who needs one is sent to log in, and back.
func (pages *Pages) Handle(pattern string, least access.Role, render Render) {
	pages.roles[pattern] = least
	pages.router.Get(pattern, func(w http.ResponseWriter, r *http.Request) { pages.serve(w, r, least, render) })
}

// NotFound serves the page for an unknown address.
func (pages *Pages) NotFound(w http.ResponseWriter, r *http.Request) {
	pages.serve(w, r, access.Anyone, func(*Page) (templ.Component, error) { return nil, problem.ErrNotFound })
}

func (pages *Pages) serve(w http.ResponseWriter, r *http.Request, least access.Role, render Render) {
	q, err := pages.api.Begin(r, least)
	if q == nil {
		pages.api.Refuse(w, r, err)
		return
	}
	p := pages.page(q)
	var html bytes.Buffer
	if err == nil {
		err = p.render(&html, render)
	}
	h := w.Header()
	h.Set("Content-Security-Policy", contentPolicy)
	h.Set("Content-Type", "text/html; charset=utf-8")
	h.Set("Referrer-Policy", "strict-origin-when-cross-origin")
	h.Set("Cache-Control", "no-store")

	switch to, redirected := errors.AsType[Redirect](err); {
	case redirected:
		http.Redirect(w, r, string(to), http.StatusSeeOther)
	case errors.Is(err, access.ErrUnauthenticated):
		http.Redirect(w, r, "/login?next="+url.QueryEscape(r.URL.RequestURI()), http.StatusSeeOther)
	case err != nil:
		refusal := pages.api.Problem(r, err)
		p.Title = p.Problem(refusal)
		w.WriteHeader(refusal.Status)
		_ = layout(p, problemPage(p, refusal)).Render(r.Context(), w) // there is no better page to fall back on
	default:
		p.countVisit()
		if q.Actor.ID == "" {
			h.Set("Cache-Control", "no-cache")
			h.Set("Vary", "Accept-Language, Cookie")
			h.Set("Etag", readapi.ETag(html.Bytes()))
		}
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(html.Bytes()))
	}
}

// Redirect is a page's error that sends the browser to a path.
type Redirect string

func (r Redirect) Error() string { return "see " + string(r) }
