package shows

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"storyhall/commands"
	"storyhall/commands/identity"
	"storyhall/commands/notices"
	"storyhall/commands/orders"
	"storyhall/events"
	"storyhall/internal/notice"
	"storyhall/internal/problem"
	"storyhall/internal/show"
	"storyhall/internal/store"
)

const (
	offerLife       = 30 * time.Minute
	mostWanted      = 10 // as JoinWait has it
	offersPerCommit = 100
)

// The timers of a waiting list: one for the next page of offers, and one for each offer, under its show.Key.
const (
	Offering    commands.Timer = "wait.offering"
	OfferExpiry commands.Timer = "wait.offer_expiry"
)

// The refusals of a waiting list.
var (
	ErrStillAvailable = problem.New(http.StatusConflict, "still_available", "Those tickets can be bought now, so there is nothing to wait for.")
	ErrAlreadyWaiting = problem.New(http.StatusConflict, "already_waiting", "You are on this show's waiting list. Leave it first to wait for something else.")
)

// queues holds those who wait, in order, apart by what they want. So the first whose wish fits is the head of a queue.
var queues = store.NewSets(commands.Schema, "wait-queues")

func queueOf(id string, w events.WaitJoined) string {
	return fmt.Sprint(id, "/", w.Tier, "/", w.Quantity, "/", w.Split)
}

// foldQueue must see an event before the tables do.
func foldQueue(s *commands.State, e *events.Event) {
	leave := func(user string) {
		wait := Tables.Waits.Get(s, show.Key(e.Subject, user))
		queues.Remove(s, queueOf(e.Subject, wait.WaitJoined), store.Rank(wait.Position, user))
	}
	switch d := e.Data.(type) {
	case events.WaitJoined:
		queues.Add(s, queueOf(e.Subject, d), store.Rank(e.Position, d.User))
	case events.WaitOffered:
		leave(d.User)
	case events.WaitEnded:
		leave(d.User)
	}
}

// JoinWait puts the actor on a show's waiting list.
type JoinWait struct {
	One
	Tier     string `json:"tier,omitempty" maxLength:"60" doc:"Its name"`
	Quantity int    `json:"quantity" minimum:"1" maximum:"10"`
	Split    bool   `json:"split,omitempty" doc:"Seats apart will do"`
}

// Join decides JoinWait.
func Join(tx *commands.Tx, c JoinWait) error {
	at := counterOf(tx, c.ID, tx.Actor.ID)
	if err := onSale(tx, orders.Buyer{ID: tx.Actor.ID}, c.ID, &at.Show); err != nil {
		return err
	}
	tier, err := findTier(&at.Show, c.Tier)
	if err != nil {
		return err
	}
	wanted := events.WaitJoined{User: tx.Actor.ID, Tier: tier, Quantity: c.Quantity, Split: c.Split && at.Tiers[tier].Category != ""}
	wait, waiting := Tables.Waits.Find(tx, show.Key(c.ID, tx.Actor.ID))
	switch most, _ := at.Limits(); {
	case waiting && wait.WaitJoined == wanted:
		return nil
	case waiting:
		return ErrAlreadyWaiting
	case c.Quantity > most || at.withinLimit(c.Quantity) != nil:
		return orders.ErrLimitReached
	case at.placesFor(wanted) != nil:
		return ErrStillAvailable
	}
	tx.Emit(c.ID, wanted)
	return nil
}

// Leave takes the actor off a show's waiting list, and gives up any offer.
func Leave(tx *commands.Tx, c One) error {
	endWait(tx, c.ID, tx.Actor.ID, "left")
	return nil
}

// ExpireOffer answers OfferExpiry.
func ExpireOffer(tx *commands.Tx, key string) error {
	id, user, _ := strings.Cut(key, "/")
	endWait(tx, id, user, "expired")
	return nil
}

func endWait(tx *commands.Tx, id, user, reason string) {
	if wait, waiting := Tables.Waits.Find(tx, show.Key(id, user)); waiting {
		tx.Emit(id, events.WaitEnded{User: user, Reason: reason, Places: wait.Offered})
		OfferExpiry.Cancel(tx, show.Key(id, user))
	}
}

// placesFor returns free places that meet a wish, or nil.
func (c *counter) placesFor(w events.WaitJoined) (places []events.Place) {
	if c.stock.Remaining(&c.Show, w.Tier) < w.Quantity {
		return nil
	} else if category := c.Tiers[w.Tier].Category; category != "" {
		seats, _ := c.picker().Best(c.PlanCategory(category), w.Quantity, w.Split) // with none, there are no places
		for _, seat := range seats {
			places = append(places, events.Place{Tier: w.Tier, Seat: seat})
		}
		return places
	}
	for range w.Quantity {
		places = append(places, events.Place{Tier: w.Tier, Seat: show.NoSeat})
	}
	return places
}

// next returns who has waited longest of those whose wish for a tier can be met, and with what.
func (c *counter) next(tier int) (user string, places []events.Place) {
	first := ""
	for quantity := range min(mostWanted, c.stock.Remaining(&c.Show, tier)) {
		for _, split := range []bool{false, true} {
			wanted := events.WaitJoined{Tier: tier, Quantity: quantity + 1, Split: split}
			for _, head := range queues.Range(c.tx, queueOf(c.id, wanted), store.Range{Limit: 1}) {
				if found := c.placesFor(wanted); found != nil && (first == "" || head < first) {
					first, places = head, found
				}
			}
		}
	}
	return store.ID(first), places
}

// Offer holds a show's free places for those who wait for them, before anyone else can buy them.
func Offer(tx *commands.Tx, id string) error {
	if Tables.Stock(tx, id).Waiting == 0 {
		return nil
	}
	c := counterOf(tx, id, "")
	until := tx.Now.Add(min(offerLife, c.StartsAt.Sub(tx.Now)))
	for tier, made := 0, 0; tier < len(c.Tiers) && c.Selling(tx.Now); made++ {
		if made == offersPerCommit {
			Offering.Set(tx, id, tx.Now)
			break
		}
		var places []events.Place
		switch c.buyer, places = c.next(tier); {
		case places == nil:
			tier, made = tier+1, made-1
		case !identity.Users.Has(tx, c.buyer) || c.withinLimit(len(places)) != nil:
			endWait(tx, id, c.buyer, "lapsed")
		default:
			tx.Emit(id, events.WaitOffered{User: c.buyer, Places: places, Until: until})
			OfferExpiry.Set(tx, show.Key(id, c.buyer), until)
			notices.Send(tx, c.buyer, notice.TicketsOffered, show.Path(id), c.Title, localTime(tx, &c.Show, until))
		}
	}
	return nil
}
