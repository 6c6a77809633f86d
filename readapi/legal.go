package readapi

import (
	"storyhall/events"
	"storyhall/internal/legal"
	"storyhall/projections/site"
)

func init() {
	Download("terms_accepted", func(q *Query) (any, error) { return site.Accepted.Get(q, q.Actor.ID), nil })
}

// PageVersion names a version of one of the site's own pages.
type PageVersion struct {
	ByID
	Version int `query:"version" minimum:"1" doc:"The last by default"`
}

// SitePage returns one of the site's own pages.
func SitePage(q *Query, in PageVersion) (site.Page, error) {
	page := site.PageAt(q, in.ID, in.Version)
	if page.PageText == (events.PageText{}) {
		return page, legal.ErrNoSuchPage
	}
	return page, nil
}
