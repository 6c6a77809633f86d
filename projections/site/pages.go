package site

import (
	"maps"
	"strconv"
	"time"

	"storyhall/events"
	"storyhall/internal/media"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Page is one version of one of the site's own pages.
type Page struct {
	events.PageWritten
	WrittenAt time.Time `json:"written_at"`
}

// Test is the last test of a provider.
type Test struct {
	OK       bool      `json:"ok"`
	Detail   string    `json:"detail"`
	TestedAt time.Time `json:"tested_at"`
}

// The views of what the operator has set up.
var (
	pages = store.NewDocs[Page](Projection.Schema, "page") // by name/version, where version 0 is the last
	// Accepted holds the version of each page that a user accepted.
	Accepted = store.NewDocs[map[string]int](Projection.Schema, "accepted")
	// Tests holds the last test of each provider.
	Tests = store.NewDocs[Test](Projection.Schema, "test")
	// Logos holds the last events.LogoSet, under its subject.
	Logos = store.NewDocs[events.LogoSet](Projection.Schema, "logo")
)

func pageID(name string, version int) string { return name + "/" + strconv.Itoa(version) }

// PageAt returns a version of a page, or with 0 its last. It may have no text.
func PageAt(r store.Reader, name string, version int) Page {
	return pages.Get(r, pageID(name, version))
}

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.PageWritten) {
		pages.Put(v, pageID(d.Page, 0), Page{d, e.Time})
		pages.Put(v, pageID(d.Page, d.Version), Page{d, e.Time})
		s := sites.Edit(v, events.Site)
		if s.Pages == nil {
			s.Pages = map[string]int{}
		}
		if s.Pages[d.Page] = d.Version; d.PageText == (events.PageText{}) {
			delete(s.Pages, d.Page)
		}
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.TermsAccepted) {
		Accepted.Put(v, e.Subject, maps.Clone(d.Versions))
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.PersonErased) { Accepted.Delete(v, e.Subject) })

	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.FooterSet) { sites.Edit(v, events.Site).Footer = d })
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.LogoSet) {
		Logos.Put(v, e.Subject, d)
		sites.Edit(v, events.Site).LogoURL = media.PublicURL(d.Key)
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.ProviderTested) {
		Tests.Put(v, d.Provider, Test{d.OK, d.Detail, e.Time})
	})
}
