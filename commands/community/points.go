package community

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"slices"
	"time"

	"storyhall/commands"
	"storyhall/commands/identity"
	"storyhall/commands/orders"
	"storyhall/commands/site"
	"storyhall/events"
	"storyhall/internal/money"
	"storyhall/internal/order"
	"storyhall/internal/points"
	"storyhall/internal/problem"
)

// The refusals of a coupon for points.
var (
	ErrNoSuchReward = problem.New(http.StatusNotFound, "no_such_reward", "No coupon costs that many points.")
	ErrTooFewPoints = problem.New(http.StatusConflict, "too_few_points", "You don't have that many points.")
)

var earned = points.NewTables(commands.Schema)

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, _ events.PointsNews) { earned.Fold(s, e) })
}

// Gained is what a command added to the actor's points.
type Gained struct {
	Points  int64 `json:"points"`
	Balance int64 `json:"balance"`
}

// CheckedIn is the outcome of a check-in.
type CheckedIn struct {
	Gained
	Day    string `json:"day" format:"date"`
	Streak int    `json:"streak"`
}

// CheckIn marks the site's calendar day for the actor. A second check-in on that day gains nothing.
func CheckIn(tx *commands.Tx, _ struct{}) (CheckedIn, error) {
	before, today := earned.Accounts.Get(tx, tx.Actor.ID), site.Settings(tx).Day(tx.Now)
	if !before.CheckedIn(today) {
		tx.Emit(tx.Actor.ID, before.NextCheckIn(today, earned.Rules(tx)))
	}
	after := earned.Accounts.Get(tx, tx.Actor.ID)
	return CheckedIn{Gained{after.Balance - before.Balance, after.Balance}, after.LastDay, after.Streak}, nil
}

// CollectPoints names the orders, so that a checkout need keep no list of them.
type CollectPoints struct {
	Orders []string `json:"order_ids" minItems:"1" maxItems:"100" doc:"Those that can still be refunded, or were collected before, are passed over"`
}

// Collect decides CollectPoints.
func Collect(tx *commands.Tx, c CollectPoints) (gained Gained, _ error) {
	rate, today := earned.Rules(tx).SpendPerPoint, site.Settings(tx).Day(tx.Now)
	for _, id := range c.Orders {
		o := orders.Orders.Get(tx, id)
		if o.Buyer != tx.Actor.ID {
			return gained, order.ErrNoSuchOrder
		}
		if worth := points.Worth(o, rate); worth > 0 && earned.Final(tx, o, today) && !earned.Collected.Has(tx, id) {
			tx.Emit(o.Buyer, events.PointsCollected{Order: id, Points: worth, SpendPerPoint: rate})
			gained.Points += worth
		}
	}
	gained.Balance = earned.Accounts.Get(tx, tx.Actor.ID).Balance
	return gained, nil
}

// TakeBackPoints answers a refund that staff or a provider made after the order's points were collected.
func TakeBackPoints(tx *commands.Tx, id string) error {
	if given, found := earned.Collected.Find(tx, id); found {
		o := orders.Orders.Get(tx, id)
		if lost := given.Points - points.Worth(o, given.SpendPerPoint); lost > 0 && identity.Users.Has(tx, o.Buyer) {
			tx.Emit(o.Buyer, events.PointsTakenBack{Order: id, Points: lost})
		}
	}
	return nil
}

// SpendPoints buys one of the site's rewards.
type SpendPoints struct {
	Points int64 `json:"points" minimum:"1" maximum:"1000000000" doc:"The reward's price"`
}

// Bought is a coupon that its buyer alone can use, once.
type Bought struct {
	ID      string    `json:"id"`
	Code    string    `json:"code"`
	EndsAt  time.Time `json:"ends_at"`
	Balance int64     `json:"balance"`
}

// BuyCoupon decides SpendPoints.
func BuyCoupon(tx *commands.Tx, c SpendPoints) (Bought, error) {
	rules, balance := earned.Rules(tx), earned.Accounts.Get(tx, tx.Actor.ID).Balance
	i := slices.IndexFunc(rules.Rewards, func(r events.Reward) bool { return r.Points == c.Points })
	if i < 0 {
		return Bought{}, ErrNoSuchReward
	} else if balance < c.Points {
		return Bought{}, ErrTooFewPoints
	}
	reward, language := rules.Rewards[i], identity.Users.Get(tx, tx.Actor.ID).Language
	bought := Bought{Code: "P-" + rand.Text()[:10], EndsAt: tx.Now.AddDate(0, 0, rules.CouponDays), Balance: balance - c.Points}
	coupon, err := orders.IssueCoupon(tx, events.CouponTerms{
		Title: "−" + money.Format(reward.Amount, site.Settings(tx).Currency, cmp.Or(language, "en")), Code: bought.Code,
		Amount: reward.Amount, MinTotal: reward.MinTotal, Holder: tx.Actor.ID, EndsAt: &bought.EndsAt, MaxUses: 1,
	})
	if bought.ID = coupon.ID; err == nil {
		tx.Emit(tx.Actor.ID, events.PointsSpent{Coupon: coupon.ID, Points: c.Points})
	}
	return bought, err
}

// ConfigurePoints replaces the rules. They apply to all that is collected or bought from then on.
func ConfigurePoints(tx *commands.Tx, c events.PointsConfigured) error {
	c.Rewards = slices.Clone(c.Rewards)
	slices.SortFunc(c.Rewards, func(a, b events.Reward) int { return cmp.Compare(a.Points, b.Points) })
	for i := 1; i < len(c.Rewards); i++ {
		if c.Rewards[i].Points == c.Rewards[i-1].Points {
			return problem.ErrInvalid.Withf("Two coupons cost %d points. Give each its own price.", c.Rewards[i].Points)
		}
	}
	tx.Emit(events.Site, c)
	return nil
}
