package web

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/goccy/go-json"

	"storyhall/internal/access"
	"storyhall/internal/problem"
	live "storyhall/internal/show"
	"storyhall/projections/orders"
	"storyhall/readapi"
)

// The slots of a show's pages. Each passes the show's id.
const (
	// ShowSaleSlot is above the tiers while the show sells or is about to.
	ShowSaleSlot Slot = "show sale"
	// ShowMapSlot is below them. Seats are bought at /shows/{id}/checkout?seat=ID&seat=ID.
	ShowMapSlot Slot = "show map"
	// ShowSlot is at the foot of the page.
	ShowSlot Slot = "show"
	// StudioShowSlot, StudioPlanSlot and StudioDoorSlot are each a tab of the show in the studio.
	StudioShowSlot Slot = "studio show"
	StudioPlanSlot Slot = "studio plan"
	StudioDoorSlot Slot = "studio door"
)

const mostCityChips = 12

// MountShows serves the pages of shows and tickets.
func MountShows(pages *Pages, queries readapi.Shows) {
	pages.Link(MainMenu, Link{40, "/shows", "shows.title", "ticket", access.Anyone})
	pages.Link(MyMenu, Link{40, "/me/tickets", "tickets.title", "ticket", access.Listener})

	pages.Handle("/shows", access.Anyone, show("shows.title", func(p *Page) (readapi.FoundShows, error) {
		return queries.Search(p.Query, readapi.ShowSearch{
			Paging: p.Paging(24), Text: lettersOf(p.Param("q"), 100), City: p.Param("city"), Category: p.Param("category"), From: p.Param("from"), To: p.Param("to"),
		})
	}, showsPage))
	pages.Handle("/shows/{id}", access.Anyone, func(p *Page) (templ.Component, error) {
		s, err := readapi.ShowByID(p.Query, p.ID())
		p.Title = s.Title
		return showPage(p, s), err
	})
	pages.Handle("/shows/{id}/checkout", access.Listener, ticketCheckout)
	pages.Handle("/me/tickets", access.Listener, show("tickets.title", paged(60, readapi.MyTickets), ticketsPage))
	pages.Handle("/me/tickets/holders", access.Listener, show("holders.title",
		func(p *Page) (readapi.List[readapi.Holder], error) { return readapi.MyHolders(p.Query, readapi.None{}) }, holdersPage))
	pages.Handle("/me/tickets/{id}", access.Listener, show("ticket.title",
		func(p *Page) (readapi.Ticket, error) { return readapi.TicketByID(p.Query, p.ID()) }, ticketPage))

	pages.Section(OrderSlot, 10, func(p *Page, id string) (templ.Component, error) {
		if tickets := readapi.TicketsOf(p.Query, orders.Orders.Get(p.Query, id).Order); tickets != nil {
			return ticketList(p, tickets), nil
		}
		return nil, nil
	})
	pages.Section(VenueSlot, 20, func(p *Page, id string) (templ.Component, error) {
		coming, err := readapi.ComingShows(p.Query, readapi.ShowsOf{ByID: readapi.ByID{ID: id}, Paging: readapi.Paging{Limit: 24}})
		return showShelf(p, "shows.here", coming.Items), err
	})
	pages.Section(HomeSlot, 60, func(p *Page, _ string) (templ.Component, error) {
		return showShelf(p, "shows.coming", readapi.SoonestShows(p.Query, 4)), nil
	})
	pages.Section(GrantSlot, 10, func(p *Page, _ string) (templ.Component, error) { return ticketGrantForm(p), nil })
	mountShowStudio(pages)
}

func lettersOf(text string, most int) string {
	letters := []rune(text)
	return string(letters[:min(len(letters), most)])
}

func mountShowStudio(pages *Pages) {
	pages.Link(StudioMenu, Link{20, "/studio/shows", "shows.title", "", access.Creator})
	pages.Handle("/studio/shows", access.Creator, show("shows.title", paged(30, readapi.StudioShows), studioShowsPage))
	pages.Handle("/studio/shows/new", access.Creator, func(p *Page) (templ.Component, error) {
		p.Title = p.T("shows.new")
		return newShowPage(p), nil
	})
	slot := func(slot Slot) func(*Page, readapi.StudioShow) templ.Component {
		return func(p *Page, s readapi.StudioShow) templ.Component { return p.Slot(slot, s.ID) }
	}
	for part, body := range map[string]func(*Page, readapi.StudioShow) templ.Component{
		"": studioShowOverview, "/details": studioShowDetails, "/tiers": studioShowTiers, "/date": studioShowDate,
		"/plan": slot(StudioPlanSlot), "/door": slot(StudioDoorSlot),
	} {
		pages.Handle("/studio/shows/{id}"+part, access.Listener, func(p *Page) (templ.Component, error) {
			s, err := readapi.StudioShowByID(p.Query, p.ID())
			if err != nil {
				return nil, err
			}
			p.Title = s.Title
			return studioShowFrame(p, s, body(p, s)), nil
		})
	}
}

// ticketCheckout turns a choice into a wish for the checkout: seats as "seat", and the number of a tier's tickets under
// "n" and its index. Where the show asks for real names, it first asks for a holder for each.
func ticketCheckout(p *Page) (templ.Component, error) {
	s, err := readapi.ShowByID(p.Query, p.ID())
	if err != nil {
		return nil, err
	}
	choice := p.HTTP.URL.Query()
	titles, lots := slices.Clone(choice["seat"]), []map[string]any{}
	for i, id := range titles {
		titles[i] = cmp.Or(readapi.SeatLabel(p.Query, s, id), id)
	}
	for i, tier := range s.Tiers {
		if n, _ := strconv.Atoi(choice.Get("n" + strconv.Itoa(i))); n > 0 { // anything else is none
			lots = append(lots, map[string]any{"tier": tier.Name, "quantity": n})
			titles = append(titles, slices.Repeat([]string{tier.Name}, min(n, live.MostPerOrder+1))...)
		}
	}
	if len(titles) == 0 {
		return nil, Redirect(live.Path(s.ID))
	} else if s.RealNames && len(choice["holder"]) != len(titles) && len(titles) <= s.LimitPerOrder {
		p.Title = p.T("holders.choose")
		return holderChoicePage(p, s, titles, choice), nil
	}
	wish, err := json.Marshal(struct {
		Kind    string           `json:"kind"`
		Show    string           `json:"show_id"`
		Lots    []map[string]any `json:"tiers,omitempty"`
		Seats   []string         `json:"seat_ids,omitempty"`
		Holders []string         `json:"holder_ids,omitempty"`
	}{live.Kind, s.ID, lots, choice["seat"], choice["holder"]})
	if err != nil {
		return nil, problem.ErrInvalid
	}
	return nil, Redirect("/checkout?" + url.Values{"wish": {string(wish)}}.Encode())
}

// local spells a time to the minute, in the zone that it has, with its day of the week.
func (p *Page) local(t time.Time) string {
	return p.T("format.weekday", "Day", p.T("weekday."+strconv.Itoa(int(t.Weekday()))), "Date", t.Format(p.T("format.date")), "Clock", t.Format("15:04"))
}

// wallClock spells a time as the value of an <input type="datetime-local" data-local>.
func wallClock(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(live.WallClock)
}

func placeOf(v readapi.ShowVenue) string { return dotted(v.City, v.Name) }

// cityChips returns the cities with most shows, and the one that is chosen.
func cityChips(counts map[string]int, chosen string) []string {
	cities := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	if cities = cities[:min(len(cities), mostCityChips)]; chosen != "" && !slices.Contains(cities, chosen) {
		cities = append(cities, chosen)
	}
	return cities
}

// stockOf returns a show's lowest price, and how many of its places are left.
func stockOf(s readapi.Show) (lowest int64, left int) {
	lowest = s.Tiers[0].Price
	for _, tier := range s.Tiers {
		lowest, left = min(lowest, tier.Price), left+tier.Remaining
	}
	return lowest, left
}

// saleOpens returns when a show's sale starts for this person, unless it has.
func (p *Page) saleOpens(s readapi.Show) (at time.Time, later bool) {
	at = s.View().OpensAt(readapi.IsMember(p.Query))
	return at, p.Now.Before(at)
}
