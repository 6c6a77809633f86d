package readapi

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"storyhall/events"
	"storyhall/internal/ids"
	"storyhall/internal/order"
	"storyhall/internal/problem"
	"storyhall/projections/catalog"
	"storyhall/projections/history"
	"storyhall/projections/identity"
	"storyhall/projections/orders"
	"storyhall/projections/shows"
	"storyhall/projections/venues"
)

// Entity is anything that events are about, as staff see it.
type Entity struct {
	ID    string `json:"id"`
	Kind  string `json:"kind,omitempty" doc:"Such as order, album or user; none if the views no longer have it"`
	Title string `json:"title,omitempty"`
}

// titles finds the title of an entity, by its kind.
var titles = map[string]func(q *Query, id string) (string, bool){
	"album": func(q *Query, id string) (string, bool) { a, ok := catalog.Albums.Find(q, id); return a.Title, ok },
	"track": func(q *Query, id string) (string, bool) { t, ok := catalog.Tracks.Find(q, id); return t.Title, ok },
	"venue": func(q *Query, id string) (string, bool) { v, ok := venues.Venues.Find(q, id); return v.Name, ok },
	"show":  func(q *Query, id string) (string, bool) { s, ok := shows.Tables.Shows.Find(q, id); return s.Title, ok },
	"user": func(q *Query, id string) (string, bool) {
		return PersonOf(q.Reader, id).Name, identity.Users.Has(q, id)
	},
}

// EntityOf returns the entity that a subject is or, if that is a payment, a refund or a ticket, its order.
func EntityOf(q *Query, subject string) Entity {
	if o, found := orders.Orders.Find(q, order.Of(subject)); found {
		return Entity{o.ID, "order", order.Title(o.Offer)}
	}
	for kind, find := range titles {
		if title, found := find(q, subject); found {
			return Entity{subject, kind, title}
		}
	}
	return Entity{ID: subject}
}

// HistoryID returns the id that the entity's history goes by, or nothing if it has none.
func (e Entity) HistoryID() string { return lastID(e.ID) }

func lastID(text string) (id string) {
	for at := range ids.In([]byte(text)) {
		id = text[at : at+ids.Len]
	}
	return id
}

// FindEntity returns the user who logs in with some text, or else the last id in it, or nothing.
func FindEntity(q *Query, typed string) string {
	if typed == "" {
		return ""
	}
	return cmp.Or(identity.Tables.Named(q, typed), lastID(strings.ToLower(typed)))
}

// HistoryPart asks for a page of an entity's history.
type HistoryPart struct {
	ByID
	As   string `query:"as" enum:"subject,actor,account" doc:"Only the events that are about it, that it caused as a person, or that moved money in its wallet or earnings"`
	Seat string `query:"seat" maxLength:"200" doc:"Of a show: only the events of the seat with this id or label"`
	Paging
}

// Happening is an event, with what is sealed in it left sealed.
type Happening struct {
	Position     uint64    `json:"position"`
	Type         string    `json:"type"`
	Time         time.Time `json:"time"`
	Subject      string    `json:"subject"`
	Actor        string    `json:"actor,omitempty" doc:"None if the site itself acted"`
	Correlation  uint64    `json:"correlation" doc:"The event that began this story"`
	Causation    uint64    `json:"causation,omitempty" doc:"The event that this one answers"`
	Data         any       `json:"data"`
	By           string    `json:"by,omitempty" doc:"The actor's name"`
	Compensation bool      `json:"compensation,omitempty" doc:"It undoes an earlier step of a saga"`
}

// History is a page of an entity's events, and what its sagas wait for.
type History struct {
	Entity Entity `json:"entity"`
	Owing
	List[Happening]
}

var (
	roles = map[string]history.Role{"subject": history.Subject, "actor": history.Actor, "account": history.Account}
	// undoings end the types of the events that compensate.
	undoings = []string{
		".revoked", "order.cancelled", "payment.closed", "refund.paid", "refund.requested", "tickets.released", "voucher.released",
		"vip.shortened", "wallet.refunded", "wallet.taken_back",
	}
)

// History returns the events that name an entity, newest first.
func (c Console) History(q *Query, in HistoryPart) (History, error) {
	filter := history.Filter{ID: in.ID, Role: roles[in.As]}
	if !filter.Indexed() {
		return History{}, problem.ErrInvalid.Withf("That is not an id. To search the whole log for any text, use storyhall events --entity.")
	}
	before, err := strconv.ParseUint(cmp.Or(in.Cursor, "0"), 10, 63)
	if err != nil {
		return History{}, problem.ErrInvalid.Withf("That cursor is not one of this list.")
	}
	h, limit := History{Entity: EntityOf(q, in.ID)}, cmp.Or(in.Limit, defaultLimit)
	var found []*events.Event
	if in.Seat == "" {
		h.Owing = owing(q, in.ID)
		found, err = c.Index.Latest(q.Context(), filter, before, limit+1)
	} else if seat, named, refusal := seatNamed(q, in.ID, in.Seat); refusal != nil {
		return h, refusal
	} else {
		h.Entity.Title += " · " + named.Label
		found, err = c.seatEvents(q, in.ID, seat, before, limit+1)
	}
	h.List = happenings(q, found, limit)
	return h, err
}

// happenings makes a page of the first events, which must be more than limit if another page follows.
func happenings(q *Query, found []*events.Event, limit int) List[Happening] {
	page := List[Happening]{Items: []Happening{}}
	if len(found) > limit {
		found, page.NextCursor = found[:limit], new(strconv.FormatUint(found[limit-1].Position, 10))
	}
	for _, e := range found {
		page.Items = append(page.Items, happening(q, e))
	}
	return page
}

func happening(q *Query, e *events.Event) Happening {
	h := Happening{
		Position: e.Position, Type: e.Type, Time: e.Time, Subject: e.Subject, Actor: e.Actor, Correlation: e.Correlation, Causation: e.Causation, Data: e.Data,
		Compensation: slices.ContainsFunc(undoings, func(end string) bool { return strings.HasSuffix(e.Type, end) }),
	}
	if e.Actor != "" {
		h.By = PersonOf(q.Reader, e.Actor).Name
	}
	return h
}
