package readapi

import (
	"cmp"
	"io"
	"strings"
	"time"

	"storyhall/internal/access"
	"storyhall/internal/door"
	"storyhall/internal/problem"
	"storyhall/internal/qr"
	"storyhall/internal/show"
	"storyhall/internal/table"
	"storyhall/projections/orders"
	"storyhall/projections/shows"
)

const mostGuestsFound = 50

// DoorRoutes serves what the organiser and the doors see of a show's guests.
func DoorRoutes(api *API) {
	Get(api, "GET /shows/{id}/doors", "List my show's door links", access.Listener, DoorLinks)
	Stream(api, "GET /shows/{id}/attendees.csv", "Export my show's attendees", access.Listener, table.MediaType, exportAttendees)
	Get(api, "GET /doors/{token}", "See what a door's link is for", access.Anyone, DoorByToken)
	Get(api, "POST /doors/{token}/searches", "Look up tickets at a door, by a name or a code", access.Anyone, newGuestLists().search)
	Get(api, "POST /doors/{token}/frames", "Read the QR code in a camera's frame, which is the body, as a JPEG", access.Anyone, readFrame)
}

// DoorLink is a door as its organiser sees it.
type DoorLink struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Token string `json:"token"`
	URL   string `json:"url"`
}

// DoorLinks lists all of a show's open doors.
func DoorLinks(q *Query, in ByID) (List[DoorLink], error) {
	if _, err := organisedShow(q, in.ID); err != nil {
		return List[DoorLink]{}, err
	}
	return list(q, shows.Doors.Open, in.ID, Ascending, Paging{Limit: door.MostPerShow}, func(id string) (DoorLink, bool) {
		token := door.Token(q.Keyring, id)
		return DoorLink{id, shows.Doors.Get(q, id).Name, token, q.Origin() + "/door/" + token}, true
	}), nil
}

// AtDoor is the input of a query that a door's link allows.
type AtDoor struct {
	Token string `path:"token" maxLength:"100"`
}

func (in AtDoor) unlock(q *Query) (door.Door, Show, error) {
	_, d, err := shows.Doors.Unlock(q, q.Keyring, in.Token, shows.Tables.Shows, q.Now)
	if err != nil {
		return d, Show{}, err
	}
	s, err := shownShows.Get(q.Reader, d.Show)
	return d, s, err
}

// Door is what a door's link is for.
type Door struct {
	Name     string    `json:"name"`
	Title    string    `json:"title" doc:"The show's"`
	StartsAt time.Time `json:"starts_at"`
	TimeZone string    `json:"time_zone"`
}

// DoorByToken returns what a door's link is for.
func DoorByToken(q *Query, in AtDoor) (Door, error) {
	d, s, err := in.unlock(q)
	return Door{d.Name, s.Title, s.StartsAt, s.TimeZone}, err
}

// GuestSearch looks tickets up. It is a body, so that no name or code lands in a proxy's log.
type GuestSearch struct {
	AtDoor
	Body struct {
		Text string `json:"text" maxLength:"200" doc:"Part of a name, or a ticket's whole code or id"`
	}
}

// Guests is what a search found.
type Guests struct {
	Items  []Guest `json:"items"`
	More   bool    `json:"more" doc:"There are others: type more of the name"`
	IsCode bool    `json:"is_code" doc:"The text is a ticket's code, though perhaps for another show"`
}

func (lists guestLists) search(q *Query, in GuestSearch) (Guests, error) {
	found := Guests{Items: []Guest{}}
	d, s, err := in.unlock(q)
	if err != nil {
		return found, err
	}
	coded := show.TicketOf(q.Keyring, in.Body.Text)
	tickets, words := []string{cmp.Or(coded, strings.TrimSpace(in.Body.Text))}, []string(nil)
	if id, _ := show.ParseTicketID(tickets[0]); id == "" {
		if words = nameWords(in.Body.Text); len(strings.Join(words, "")) < 2 { // bytes, so one Chinese character will do
			return found, problem.ErrInvalid.Withf("Type at least two letters of the name.")
		}
		tickets = lists.find(q, d.Show, words)
	}
	for _, ticket := range tickets {
		if found.More = len(found.Items) == mostGuestsFound; found.More {
			break
		}
		id, line := show.ParseTicketID(ticket)
		if o := orders.Orders.Get(q, id).Order; o.Of == d.Show && show.HasTicket(o, line) {
			if g := guestOf(q, s, &o, line); hasWords(foldName(g.Name), words) { // the name may have been erased since
				found.Items = append(found.Items, g)
			}
		}
	}
	found.IsCode = coded != ""
	return found, nil
}

// Frame is what a camera's frame shows.
type Frame struct {
	Code string `json:"code" doc:"Empty if none could be read"`
}

func readFrame(q *Query, in AtDoor) (f Frame, _ error) {
	if _, _, err := in.unlock(q); err != nil {
		return f, err
	}
	frame, err := io.ReadAll(io.LimitReader(q.HTTP.Body, qr.MaxBytes+1))
	if err != nil {
		return f, problem.ErrInvalid.Withf("The frame did not arrive whole.")
	}
	f.Code, err = qr.Read(frame)
	return f, err
}
