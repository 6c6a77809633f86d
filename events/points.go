package events

import "storyhall/internal/money"

// Reward is a coupon that points can buy.
type Reward struct {
	Points   int64        `json:"points" minimum:"1" maximum:"1000000000" doc:"Its price, which also names it"`
	Amount   money.Amount `json:"amount" minimum:"1" maximum:"100000000" doc:"What it takes off"`
	MinTotal money.Amount `json:"min_total,omitempty" minimum:"0" maximum:"100000000000" doc:"The least order that it is good for"`
}

// PointsConfigured replaces the site's rules about points.
type PointsConfigured struct {
	CheckIn       int64        `json:"check_in" minimum:"0" maximum:"100000" doc:"For each check-in"`
	WeekBonus     int64        `json:"week_bonus" minimum:"0" maximum:"100000" doc:"More on every seventh day of a streak"`
	SpendPerPoint money.Amount `json:"spend_per_point" minimum:"0" maximum:"100000000" doc:"What a buyer spends for one point; 0 if purchases earn none"`
	CouponDays    int          `json:"coupon_days" minimum:"1" maximum:"3650" doc:"How long a coupon is good for"`
	Rewards       []Reward     `json:"rewards" maxItems:"6"`
}

// PointsNews is any event that bears on points.
type PointsNews interface{ pointsNews() }

// RefundsEnded is any event after which buyers can't refund its subject: an order, or what orders name as their hold.
type RefundsEnded interface {
	PointsNews
	refundsEnded()
}

// PointsChange is any event that changes the points of its subject, a user.
type PointsChange interface{ Gain() int64 }

// CheckedIn is a user's check-in on one of the site's calendar days.
type CheckedIn struct {
	Day    string `json:"day"`
	Streak int    `json:"streak"` // the days in a row that end with this one
	Points int64  `json:"points"`
}

// PointsCollected gives a buyer the points of an order that they can no longer refund.
type PointsCollected struct {
	Order         string       `json:"order"`
	Points        int64        `json:"points"`
	SpendPerPoint money.Amount `json:"spend_per_point"`
}

// PointsTakenBack undoes some or all of PointsCollected, as the order was refunded after all.
type PointsTakenBack struct {
	Order  string `json:"order"`
	Points int64  `json:"points"`
}

// PointsSpent pays for a coupon.
type PointsSpent struct {
	Coupon string `json:"coupon"`
	Points int64  `json:"points"`
}

// Gain implements PointsChange.
func (d CheckedIn) Gain() int64 { return d.Points }

// Gain implements PointsChange.
func (d PointsCollected) Gain() int64 { return d.Points }

// Gain implements PointsChange.
func (d PointsTakenBack) Gain() int64 { return -d.Points }

// Gain implements PointsChange.
func (d PointsSpent) Gain() int64 { return -d.Points }

func (PointsConfigured) pointsNews() {}
func (CheckedIn) pointsNews()        {}
func (PointsCollected) pointsNews()  {}
func (PointsTakenBack) pointsNews()  {}
func (PointsSpent) pointsNews()      {}
func (PersonErased) pointsNews()     {}

func (ShowHappened) pointsNews()   {}
func (ShowHappened) refundsEnded() {}

func (VoucherRedeemed) pointsNews()   {}
func (VoucherRedeemed) refundsEnded() {}

func init() {
	define[PointsConfigured]("points.configured")
	define[CheckedIn]("user.checked_in")
	define[PointsCollected]("points.collected")
	define[PointsTakenBack]("points.taken_back")
	define[PointsSpent]("points.spent")
}
