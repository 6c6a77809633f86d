package readapi

import (
	"cmp"
	"time"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/httpapi"
	"storyhall/internal/problem"
	"storyhall/internal/visits"
	"storyhall/projections/community"
)

// Visits answers about page views and visitors. It lays the tallies that wait on this node over the views.
type Visits struct{ Counter *visits.Counter }

// Routes serves the queries.
func (v Visits) Routes(api *API) {
	Get(api, "POST /visits", "Count a view of a screen in an app", access.Anyone, v.Report)
	Get(api, "GET /admin/visits", "The site's page views and visitors by day", access.Administrator, v.Site)
	Get(api, "GET /albums/{id}/visits", "An album's page views and visitors by day, for its staff", access.Listener, v.Album)
	Get(api, "GET /venues/{id}/visits", "A venue's page views and visitors by day, for its owner", access.Listener, v.Venue)
}

// Screen is what an app shows in place of one of the site's pages.
type Screen struct {
	Album string `json:"album_id,omitempty" maxLength:"64" doc:"If it is an album's own"`
	Venue string `json:"venue_id,omitempty" maxLength:"64" doc:"If it is a venue's own"`
}

// Report counts a screen as a page.
func (v Visits) Report(q *Query, in struct{ Body Screen }) (_ None, err error) {
	switch s := in.Body; {
	case s.Album != "" && s.Venue != "":
		err = problem.ErrInvalid.Withf("A screen is one album's or one venue's, not both.")
	case s.Album != "":
		_, err = AlbumTarget.Owner(q, s.Album)
	case s.Venue != "":
		_, err = VenueTarget.Owner(q, s.Venue)
	}
	if err = q.Outcome(err); err == nil {
		v.Count(q, in.Body.Album+in.Body.Venue)
	}
	return None{}, err
}

// Count counts the caller's view of a page, for the site and for the album or venue, if any, whose own page it is.
func (v Visits) Count(q *Query, id string) {
	// Nothing keeps a token, so not even the site's secret finds out afterwards where an account has been.
	visitor := httpapi.Token(q.HTTP)
	if q.Actor.ID == "" {
		visitor = httpapi.Address(q.HTTP).String() + " " + q.HTTP.UserAgent()
	}
	of := []string{events.Site}
	if id != "" {
		of = append(of, id)
	}
	v.Counter.Count(q.Site().Day(q.Now), visitor, of...)
}

// VisitPeriod chooses the days, up to today, of the site's visits.
type VisitPeriod struct {
	Days int `query:"days" minimum:"1" maximum:"366" doc:"30 by default"`
}

// DayVisits are the visits on one of the site's calendar days.
type DayVisits struct {
	Day string `json:"day" format:"date"`
	visits.Figures
}

// DailyVisits are the visits of a period.
type DailyVisits struct {
	Days []DayVisits `json:"days" doc:"Oldest first, with none left out"`
}

// Site returns the visits to all pages but the console's.
func (v Visits) Site(q *Query, in VisitPeriod) (DailyVisits, error) {
	return v.daily(q, events.Site, in.Days)
}

// Album returns the visits to an album's page, for its staff.
func (v Visits) Album(q *Query, in LastDays) (DailyVisits, error) {
	if _, err := admitToFigures(q, in.ID); err != nil {
		return DailyVisits{}, err
	}
	return v.daily(q, in.ID, in.Days)
}

// Venue returns the visits to a venue's page, for its owner and moderators.
func (v Visits) Venue(q *Query, in LastDays) (DailyVisits, error) {
	owner, err := VenueTarget.Owner(q, in.ID)
	if err != nil {
		return DailyVisits{}, err
	} else if !q.Actor.Owns(owner) && !q.Actor.Is(access.Moderator) {
		return DailyVisits{}, access.ErrForbidden.Withf("That venue is not yours.")
	}
	return v.daily(q, in.ID, in.Days)
}

func (v Visits) daily(q *Query, of string, count int) (all DailyVisits, err error) {
	days, waiting := q.lastDays(count), map[string][]events.VisitTally{}
	for _, day := range days[max(0, len(days)-2):] { // just after midnight, yesterday's wait too
		waiting[day] = v.Counter.Waiting(of, day)
	}
	var loaded string
	var saved map[string]visits.Figures
	for _, day := range days {
		if name := community.Month(of, day); name != loaded {
			loaded, saved = name, community.VisitMonths.Get(q, name)
		}
		figures := saved[day]
		if waiting[day] != nil {
			merged := community.VisitDays.Get(q, of+"/"+day)
			for _, t := range waiting[day] {
				if figures, err = merged.Merge(t); err != nil {
					return all, err
				}
			}
		}
		all.Days = append(all.Days, DayVisits{day, figures})
	}
	return all, nil
}

// lastDays returns the site's calendar days up to today, oldest first: 30 by default.
func (q *Query) lastDays(count int) (days []string) {
	year, month, today := q.Now.In(q.Site().Zone()).Date()
	for ago := cmp.Or(count, 30) - 1; ago >= 0; ago-- {
		days = append(days, time.Date(year, month, today-ago, 0, 0, 0, 0, time.UTC).Format(time.DateOnly))
	}
	return days
}
