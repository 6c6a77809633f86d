package shows

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"storyhall/commands"
	"storyhall/commands/orders"
	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/order"
	"storyhall/internal/problem"
	"storyhall/internal/seating"
	"storyhall/internal/show"
)

// The refusals of a wish for tickets.
var (
	ErrNoSuchTier = problem.New(http.StatusUnprocessableEntity, "no_such_tier", "The show has no such tier.")
)

// Lot is some tickets of one tier. If it is seated, they get the best seats that are left.
type Lot struct {
	Tier     string `json:"tier,omitempty" maxLength:"60" doc:"For tickets: a tier's name"`
	Quantity int    `json:"quantity,omitempty" minimum:"1" maximum:"1000000" doc:"1 by default"`
}

// Choice is the tickets of one order, which has all of them or none.
type Choice struct {
	Lot
	Lots    []Lot    `json:"tiers,omitempty" maxItems:"50" doc:"For tickets of several tiers"`
	SeatIDs []string `json:"seat_ids,omitempty" maxItems:"1000" doc:"For tickets: seats of the show's plan"`
	Split   bool     `json:"split,omitempty" doc:"For tickets: seats apart will do, if there are none side by side"`
	Holders []string `json:"holder_ids,omitempty" maxItems:"50" doc:"For tickets with real names: a saved holder for each, those of seat_ids first"`
}

// Wish is a wish for tickets.
type Wish struct {
	ShowID string `json:"show_id" maxLength:"32" doc:"For tickets"`
	Choice
}

// OrderTickets buys tickets in one request, with no quote.
type OrderTickets struct {
	One
	Choice
	Coupon string `json:"coupon,omitempty" maxLength:"64" doc:"A coupon's code"`
	orders.Paying
}

func prepareOrder(shop orders.Shop) func(*commands.Request, OrderTickets) (commands.Decision[order.Summary], error) {
	return func(r *commands.Request, c OrderTickets) (commands.Decision[order.Summary], error) {
		wish, m := orders.Wish{Kind: show.Kind, Coupon: c.Coupon, Fields: Wish{c.ID, c.Choice}}, c.Method(r)
		return func(tx *commands.Tx) (order.Summary, error) { return shop.Buy(tx, wish, m) }, nil
	}
}

// available reports whether a show's tickets can be had now. Staff may grant them after its sale has stopped.
func available(tx *commands.Tx, s *show.Show, granted bool) bool {
	return s.Selling(tx.Now) || granted && !s.PublishedAt.IsZero() && !s.Closed()
}

// onSale returns a show whose sale is open to a buyer.
func onSale(tx *commands.Tx, b orders.Buyer, id string, s *show.Show) error {
	var found bool
	switch *s, found = Tables.Shows.Find(tx, id); {
	case !found || s.PublishedAt.IsZero() || s.Status == album.Removed:
		return show.ErrNoSuchShow
	case !available(tx, s, b.Granted):
		return orders.ErrNotForSale
	case b.Granted:
		return nil
	case tx.Now.Before(s.SaleStartsAt):
		if opens := s.OpensAt(orders.IsMember(tx, b.ID, tx.Now)); tx.Now.Before(opens) {
			return orders.ErrNotYet.Withf("The sale starts at %s.", localTime(tx, s, opens))
		}
	}
	if refusal := waitsInRoom(tx, id, b.ID); refusal != nil {
		return refusal
	}
	return nil
}

// price makes a line of each ticket. What is left is for admit to say, as it changes by the millisecond.
func price(tx *commands.Tx, b orders.Buyer, wish Wish) (events.Offer, error) {
	var s show.Show
	if err := onSale(tx, b, wish.ShowID, &s); err != nil {
		return events.Offer{}, err
	}
	lots, count := wish.Lots, len(wish.SeatIDs)
	if wish.Lot != (Lot{}) || len(lots)+count == 0 {
		lots = append([]Lot{wish.Lot}, lots...)
	}
	for _, lot := range lots {
		count += max(lot.Quantity, 1)
	}
	if most, _ := s.Limits(); count > show.MostPerOrder || count > most && !b.Granted {
		return events.Offer{}, orders.ErrLimitReached.Withf("An order may have %d tickets at most.", most)
	}
	if err := checkHolders(tx, b, &s, wish.Holders, count); err != nil {
		return events.Offer{}, err
	}

	offer := events.Offer{Of: wish.ShowID, Title: s.Title, Seller: s.Owner, Hold: wish.ShowID, Lines: make([]events.Line, 0, count)}
	add := func(tier int, d show.Detail, title string) {
		if s.RealNames && len(wish.Holders) > 0 {
			d.Holder = wish.Holders[len(offer.Lines)]
		}
		offer.Lines = append(offer.Lines, events.Line{Item: s.Tiers[tier].Name, Title: title, Price: s.Tiers[tier].Price, Detail: d.String()})
	}
	for i, id := range wish.SeatIDs {
		hall := Tables.Hall(tx, s.Plan)
		seat, err := findSeat(hall, id)
		if err != nil {
			return offer, err
		} else if slices.Contains(wish.SeatIDs[:i], id) {
			return offer, problem.ErrInvalid.Withf("The seat “%s” is named twice.", id)
		}
		tier := s.TierOf(hall.CategoryOf(seat))
		if tier < 0 {
			return offer, orders.ErrNotForSale.Withf("%s is not for sale.", hall.Seat(seat).Label)
		}
		add(tier, show.Detail{Choice: show.Named, Seat: seat}, titleOf(s.Tiers[tier].Name, hall, seat))
	}
	for _, lot := range lots {
		tier, err := findTier(&s, lot.Tier)
		if err != nil {
			return offer, err
		}
		for range max(lot.Quantity, 1) {
			add(tier, show.Detail{Choice: choiceOf(wish.Split), Seat: show.NoSeat}, s.Tiers[tier].Name)
		}
	}
	return offer, nil
}

func choiceOf(split bool) show.Choice {
	if split {
		return show.Anywhere
	}
	return show.Together
}

// findTier returns the tier with a name. A show that has only one needs none.
func findTier(s *show.Show, name string) (int, error) {
	if len(s.Tiers) == 1 {
		name = cmp.Or(name, s.Tiers[0].Name)
	}
	if tier := s.Tier(strings.TrimSpace(name)); tier >= 0 {
		return tier, nil
	}
	return 0, ErrNoSuchTier.Withf("The show has no tier called “%s”.", name)
}

func titleOf(tier string, hall *seating.Hall, seat int) string {
	where := hall.Seat(seat)
	if where.Zone == tier {
		return where.Label
	}
	return tier + " · " + where.Label
}
