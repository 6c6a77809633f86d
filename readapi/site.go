package readapi

import (
	"storyhall/internal/access"
	"storyhall/projections"
	"storyhall/projections/site"
)

// SiteRoutes serves the area's queries.
func SiteRoutes(api *API) {
	Get(api, "GET /site", "The site's settings", access.Anyone, func(q *Query, _ None) (site.Site, error) { return q.Site(), nil })
	Get(api, "GET /admin/dead-letters", "List dead letters", access.Administrator, DeadLetters)
}

var sites = projections.NewCache(func(r *projections.Reader, _ string) (site.Site, error) { return site.Get(r), nil })

// Site returns how the site is set up.
func (q *Query) Site() site.Site {
	s, err := sites.Get(q.Reader, "")
	if err != nil {
		q.Fail(err)
		s.Settings = s.OrDefaults()
	}
	return s
}

// Origin returns the start of the site's absolute addresses: its public URL or, without one, what the request asked for.
func (q *Query) Origin() string {
	switch public := q.Site().PublicURL; {
	case public != "":
		return public
	case q.HTTP.TLS != nil:
		return "https://" + q.HTTP.Host
	}
	return "http://" + q.HTTP.Host
}

// DeadLetters lists the effects that wait for a person, oldest first.
func DeadLetters(q *Query, p Paging) (List[site.DeadLetter], error) {
	return deadLettersOf(q, "", p), nil
}

func deadLettersOf(q *Query, subject string, p Paging) List[site.DeadLetter] {
	return list(q, site.DeadLetterIDs, subject, Ascending, p, func(id string) (site.DeadLetter, bool) { return site.DeadLetters.Find(q, id) })
}
