package readapi

import (
	"net/http"
	"slices"
	"time"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/httpapi"
	"storyhall/internal/markdown"
	"storyhall/internal/media"
	"storyhall/internal/money"
	"storyhall/internal/problem"
	"storyhall/internal/show"
	"storyhall/projections"
	"storyhall/projections/search"
	"storyhall/projections/shows"
	"storyhall/projections/venues"
)

// Shows answers about live shows and their tickets.
type Shows struct {
	Index *search.Follower
	Media media.Store
}

// Routes serves the area's queries.
func (s Shows) Routes(api *API) {
	Get(api, "GET /shows", "Browse and search the shows to come, soonest first", access.Anyone, s.Search)
	Get(api, "GET /shows/{id}", "A show, with what is left of each tier", access.Anyone, ShowByID)
	Get(api, "GET /shows/{id}/dates", "The dates to come of a show's tour", access.Anyone, TourDates)
	Stream(api, "GET /shows/{id}/calendar.ics", "A show as a calendar file", access.Anyone, calendarType, showCalendar)
	Stream(api, "GET /shows/{id}/posters/{poster}/{file}", "A show's poster", access.Anyone, "image/jpeg", s.poster)
	Get(api, "GET /venues/{id}/shows", "A venue's shows to come, soonest first", access.Anyone, ComingShows)
	Get(api, "GET /studio/shows", "My shows, the latest first", access.Listener, StudioShows)
	Get(api, "GET /studio/shows/{id}", "A show, as its owner sees it", access.Listener, StudioShowByID)

	Get(api, "GET /me/tickets", "My tickets, of the newest order first", access.Listener, MyTickets)
	Get(api, "GET /tickets/{id}", "A ticket", access.Listener, TicketByID)
	Stream(api, "GET /tickets/{id}/calendar.ics", "A ticket as a calendar file", access.Listener, calendarType, ticketCalendar)
	Get(api, "GET /me/holders", "The ticket holders that I have saved", access.Listener, MyHolders)
	Get(api, "GET /me/waits", "The waiting lists that I am on", access.Listener, MyWaits)
}

// Show is a show as its page shows it. Its times have the offset of the venue's clocks.
type Show struct {
	ID string `json:"id"`
	events.ShowWords
	events.ShowTerms
	events.ShowSale
	events.ShowDate
	NotesHTML   string          `json:"notes_html" doc:"The notes, rendered and sanitised"`
	PosterURL   string          `json:"poster_url,omitempty"`
	TimeZone    string          `json:"time_zone"`
	Place       ShowVenue       `json:"venue"`
	Organiser   Person          `json:"organiser"`
	TourID      string          `json:"tour_id" doc:"The same for every date of one tour"`
	Tiers       []ShowTier      `json:"tiers"`
	Plan        events.ShowPlan `json:"plan,omitzero"`
	Status      album.Status    `json:"status" enum:"draft,in_review,rejected,published,unpublished,cancelled,removed"`
	Happened    bool            `json:"happened"`
	PublishedAt time.Time       `json:"published_at,omitzero"`

	view *show.Show
}

// ShowVenue is where a show is. It has no name until the venue has passed review.
type ShowVenue struct {
	Name    string `json:"name,omitempty"`
	City    string `json:"city,omitempty"`
	Address string `json:"address,omitempty"`
}

// ShowTier is a tier with what is left of it.
type ShowTier struct {
	Name      string       `json:"name"`
	Price     money.Amount `json:"price"`
	Category  string       `json:"category,omitempty" doc:"Of the seating plan; none for a standing tier"`
	Capacity  int          `json:"capacity"`
	Remaining int          `json:"remaining" doc:"Neither sold, held nor blocked"`
}

// View returns the show as its rules go by it. Its callers share it.
func (s Show) View() *show.Show { return s.view }

// Size is about how much memory the show takes.
func (s Show) Size() int { return 1024 + len(s.Notes) + len(s.NotesHTML) + 128*len(s.view.Tiers) }

// shownShows leaves the tiers out, so that a rush does not have the rest made again and again.
var shownShows = projections.NewCache(func(r *projections.Reader, id string) (Show, error) {
	s, found := shows.Tables.Shows.Find(r, id)
	if !found {
		return Show{}, show.ErrNoSuchShow
	}
	return showOf(r, id, &s), nil
})

func showOf(r *projections.Reader, id string, s *show.Show) Show {
	v := venues.Venues.Get(r, s.Venue)
	zone := v.Zone()
	out := Show{
		ID: id, ShowWords: s.ShowWords, ShowTerms: s.ShowTerms, NotesHTML: markdown.HTML(s.Notes), TimeZone: zone.String(),
		ShowSale:  events.ShowSale{SaleStartsAt: s.SaleStartsAt.In(zone), VIPSaleStartsAt: s.VIPSaleStartsAt.In(zone)},
		ShowDate:  events.ShowDate{Venue: s.Venue, StartsAt: s.StartsAt.In(zone), EndsAt: s.EndsAt.In(zone)},
		Organiser: PersonOf(r, s.Owner), TourID: s.Tour, Plan: s.Plan, Status: s.Status, Happened: s.Happened, PublishedAt: s.PublishedAt, view: s,
	}
	out.LimitPerOrder, out.LimitPerAccount = s.Limits()
	if v.Public() {
		out.Place = ShowVenue{v.Name, v.City, v.Address}
	}
	if s.Poster != "" {
		out.PosterURL = httpapi.Prefix + show.Path(id) + "/posters/" + album.CoverFile(s.Poster, album.SmallCover)
	}
	return out
}

func (s Show) withTiers(q *Query) Show {
	stock := shows.Tables.Stock(q, s.ID)
	s.Tiers = make([]ShowTier, len(s.view.Tiers))
	for i, t := range s.view.Tiers {
		s.Tiers[i] = ShowTier{t.Name, t.Price, t.Category, s.view.Capacity(i), max(0, stock.Remaining(s.view, i))}
	}
	return s
}

func (q *Query) oversees(s *show.Show) bool {
	return q.Actor.Owns(s.Owner) || q.Actor.Is(access.Moderator)
}

// VisibleShow returns a show that the caller may see, without its tiers.
func VisibleShow(q *Query, id string) (Show, error) {
	s, err := shownShows.Get(q.Reader, id)
	if err == nil && !s.view.Public() && !q.oversees(s.view) {
		return Show{}, show.ErrNoSuchShow
	}
	return s, err
}

// ShowByID returns a show that the caller may see.
func ShowByID(q *Query, in ByID) (Show, error) {
	s, err := VisibleShow(q, in.ID)
	if err != nil {
		return s, err
	}
	return s.withTiers(q), nil
}

// ShowItem returns a show for a list, unless the caller may not see it.
func (q *Query) ShowItem(id string) (Show, bool) {
	s, err := ShowByID(q, ByID{id})
	return s, err == nil
}

// ShowsOf asks for a page of the shows of a venue or a tour.
type ShowsOf struct {
	ByID
	Paging
}

// ComingShows lists the shows that have not happened, soonest first.
func ComingShows(q *Query, in ShowsOf) (List[Show], error) {
	return list(q, shows.Coming, in.ID, Ascending, in.Paging, q.ShowItem), nil
}

// TourDates lists the dates of a show's tour.
func TourDates(q *Query, in ShowsOf) (List[Show], error) {
	s, err := VisibleShow(q, in.ID)
	if err != nil {
		return List[Show]{}, err
	}
	return ComingShows(q, ShowsOf{ByID{s.TourID}, in.Paging})
}

// StudioShow is a show with the words that it will have once its edit passes.
type StudioShow struct {
	Show
	Reason    string     `json:"reason,omitempty" doc:"Why it was rejected or taken down"`
	Edit      album.Edit `json:"edit,omitzero"`
	HasOrders bool       `json:"has_orders" doc:"Its plan and the names of its tiers are fixed"`
	Waiting   int        `json:"waiting" doc:"People on its waiting list who have no offer"`
}

// StudioShowByID returns a show to its owner or an administrator.
func StudioShowByID(q *Query, in ByID) (StudioShow, error) {
	s, found := shows.Tables.Shows.Find(q, in.ID)
	if !found || !q.Actor.Owns(s.Owner) {
		return StudioShow{}, show.ErrNoSuchShow
	}
	s.ShowRevision = s.Latest()
	stock := shows.Tables.Stock(q, in.ID)
	return StudioShow{showOf(q.Reader, in.ID, &s).withTiers(q), s.Reason, s.Proposed.Standing(), stock.Begun(), stock.Waiting}, nil
}

// StudioShows lists the caller's shows.
func StudioShows(q *Query, p Paging) (List[StudioShow], error) {
	return list(q, shows.Owned, q.Actor.ID, Descending, p, func(id string) (StudioShow, bool) {
		s, err := StudioShowByID(q, ByID{id})
		return s, err == nil
	}), nil
}

// PosterFile names one size of a show's poster.
type PosterFile struct {
	CoverFile
	Poster string `path:"poster" maxLength:"32"`
}

// poster serves to anyone the poster that has passed review, and one that waits to those who oversee the show.
func (s Shows) poster(w http.ResponseWriter, q *Query, in PosterFile) error {
	of := shows.Tables.Shows.Get(q, in.ID)
	key := in.Poster + "/" + album.LargeCover
	public := key == of.Poster && !of.PublishedAt.IsZero() && of.Status != album.Removed
	visible := public || q.oversees(&of) && slices.Contains([]string{of.Poster, of.Latest().Poster}, key)
	if !visible || q.Err() != nil {
		return problem.ErrNotFound
	}
	return serveCover(w, q, s.Media, in.Poster, in.File, public)
}
