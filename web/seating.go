package web

import (
	"regexp"

	"github.com/a-h/templ"

	"storyhall/internal/access"
	"storyhall/internal/waitroom"
	"storyhall/readapi"
)

// MountSeating serves the seat map, the waiting room and the door, and the organiser's side of each.
func MountSeating(pages *Pages) {
	pages.Section(ShowSaleSlot, 10, func(p *Page, id string) (templ.Component, error) {
		if turn := turnAt(p, id); turn.Status != waitroom.Open {
			return waitingRoom(p, id, turn), nil
		}
		return nil, nil
	})
	pages.Section(ShowMapSlot, 10, func(p *Page, id string) (templ.Component, error) {
		s, err := readapi.ShowByID(p.Query, readapi.ByID{ID: id})
		if err != nil || s.Plan.ID == "" || !turnAt(p, id).MayBuy() { // those who wait cost no map
			return nil, err
		}
		return seatChoice(p, s), nil
	})

	pages.Section(StudioPlanSlot, 10, func(p *Page, id string) (templ.Component, error) {
		s, err := readapi.StudioShowByID(p.Query, readapi.ByID{ID: id})
		return studioPlan(p, s), err
	})
	pages.Section(StudioShowSlot, 10, func(p *Page, id string) (templ.Component, error) {
		f, err := readapi.FiguresOfShow(p.Query, readapi.ByID{ID: id})
		return showFigures(p, id, f), err
	})
	pages.Section(StudioDoorSlot, 10, func(p *Page, id string) (templ.Component, error) {
		links, err := readapi.DoorLinks(p.Query, readapi.ByID{ID: id})
		return studioDoors(p, id, links.Items), err
	})

	pages.Handle("/door/{token}", access.Anyone, func(p *Page) (templ.Component, error) {
		token := p.HTTP.PathValue("token")
		d, err := readapi.DoorByToken(p.Query, readapi.AtDoor{Token: token})
		p.Title = d.Name + " · " + d.Title
		return doorPage(p, token, d), err
	})
}

// turnAt lets past the waiting room somebody for whom the waiting list holds places, as the checkout does.
func turnAt(p *Page, id string) waitroom.Turn {
	turn := asked(p, readapi.MyTurn, readapi.ByID{ID: id})
	if wait, _ := p.WaitFor(id); !wait.OfferedUntil.IsZero() && turn.Status != waitroom.Open {
		turn.Status = waitroom.Admitted
	}
	return turn
}

// usualSeatLabel finds the English that orders keep where a plan has no words of its own for a row or a seat.
var usualSeatLabel = regexp.MustCompile(`^(?:(.* · )|(.*), )?Row (.+?), (Seat )?(.+)$`)

// seatWords puts a seat's label, or a ticket's title, in the page's language.
func (p *Page) seatWords(label string) string {
	m := usualSeatLabel.FindStringSubmatch(label)
	if m == nil {
		return label
	}
	tier, zone, row, seat, comma := m[1], m[2], m[3], m[5], p.T("seats.comma")
	if zone != "" {
		zone += comma
	}
	if m[4] != "" {
		seat = p.T("seats.seat", "Number", seat)
	}
	return tier + zone + p.T("seats.row", "Name", row) + comma + seat
}
