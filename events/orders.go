package events

import (
	"time"

	"storyhall/internal/money"
)

// OrderStep is any event in the story of its subject, an order. It shows in the order's timeline.
type OrderStep interface{ orderStep() }

// Delivery is any step that hands over what an order bought.
type Delivery interface {
	OrderStep
	delivery()
}

// Line is one thing in an order, at the price that was quoted. It is refunded whole or not at all.
type Line struct {
	Item     string       `json:"item" doc:"The id of what is bought"`
	Title    string       `json:"title"`
	Price    money.Amount `json:"price" doc:"Before discounts"`
	Discount money.Amount `json:"discount,omitempty" doc:"This line's part of them"`
	Detail   string       `json:"detail,omitempty" doc:"What its kind needs to deliver it"`
}

// Discount is one reason for which an order costs less.
type Discount struct {
	Kind   string       `json:"kind" enum:"seller,vip,timed,coupon,grant"`
	Title  string       `json:"title,omitempty"`
	Coupon string       `json:"coupon,omitempty" doc:"The id of the coupon or timed discount"`
	Amount money.Amount `json:"amount"`
}

// Offer is what a quote promises and an order buys: lines of one kind, from one seller.
type Offer struct {
	Kind      string     `json:"kind"`
	Of        string     `json:"of,omitempty"`     // the album, show or the like that the lines are parts of
	Title     string     `json:"title,omitempty"`  // of that
	Seller    string     `json:"seller,omitempty"` // who gets a share; nobody if the site itself sells
	Lines     []Line     `json:"lines"`
	Discounts []Discount `json:"discounts,omitempty"` // they sum to the lines' discounts
	// Hold names what the seller's share waits for, such as a show's id, until wallet.Release frees it.
	// Without one, it waits for the end of the refund window.
	Hold string `json:"hold,omitempty"`
}

// OrderPlaced begins a checkout.
type OrderPlaced struct {
	Buyer string `json:"buyer"`
	Offer
	PayWith      string     `json:"pay_with"`
	SharePercent int        `json:"share_percent,omitempty"` // the seller's, of each line
	RefundBy     string     `json:"refund_by,omitempty"`     // the last day of the site's refund window
	PayBy        *time.Time `json:"pay_by,omitempty"`        // for an order that waits for a provider
}

// DeliveryRefused says that what was paid for can't be had.
type DeliveryRefused struct {
	Reason string `json:"reason"` // a problem's code
}

// OrderCompleted ends an order that is paid and delivered, and splits its money between seller and site.
type OrderCompleted struct{ Transfer }

// OrderClosing gives an unpaid order up. It is cancelled once no provider can take money for it.
type OrderClosing struct {
	Reason string `json:"reason"`
}

// OrderCancelled ends an order with nothing delivered, nothing reserved and no money kept.
type OrderCancelled struct {
	Reason string `json:"reason"`
}

// OrderReopened takes up a cancelled order whose payment came late, with its lines as they can be had now.
type OrderReopened struct {
	Lines []Line `json:"lines"`
}

// AlbumGranted lets a listener hear a whole album for good.
type AlbumGranted struct {
	User  string `json:"user"`
	Album string `json:"album"`
}

// AlbumRevoked undoes AlbumGranted.
type AlbumRevoked AlbumGranted

// TracksGranted lets a listener hear some of an album's tracks for good.
type TracksGranted struct {
	User   string   `json:"user"`
	Album  string   `json:"album"`
	Tracks []string `json:"tracks"`
}

// TracksRevoked undoes TracksGranted, for some or all of its tracks.
type TracksRevoked struct {
	User   string   `json:"user"`
	Album  string   `json:"album"`
	Tracks []string `json:"tracks"`
	Last   bool     `json:"last,omitempty"` // nothing is left of that purchase
}

// HoldingChange is any event that changes what a listener holds of an album.
type HoldingChange interface{ Holder() (user, album string) }

// Holder implements HoldingChange.
func (d AlbumGranted) Holder() (user, album string) { return d.User, d.Album }

// Holder implements HoldingChange.
func (d AlbumRevoked) Holder() (user, album string) { return d.User, d.Album }

// Holder implements HoldingChange.
func (d TracksGranted) Holder() (user, album string) { return d.User, d.Album }

// Holder implements HoldingChange.
func (d TracksRevoked) Holder() (user, album string) { return d.User, d.Album }

func (OrderPlaced) orderStep()     {}
func (DeliveryRefused) orderStep() {}
func (OrderCompleted) orderStep()  {}
func (OrderClosing) orderStep()    {}
func (OrderCancelled) orderStep()  {}
func (OrderReopened) orderStep()   {}
func (AlbumGranted) orderStep()    {}
func (AlbumRevoked) orderStep()    {}
func (TracksGranted) orderStep()   {}
func (TracksRevoked) orderStep()   {}

func (AlbumGranted) delivery()  {}
func (TracksGranted) delivery() {}

func init() {
	define[OrderPlaced]("order.placed")
	define[DeliveryRefused]("delivery.refused")
	define[OrderCompleted]("order.completed")
	define[OrderClosing]("order.closing")
	define[OrderCancelled]("order.cancelled")
	define[OrderReopened]("order.reopened")
	define[AlbumGranted]("album.granted")
	define[AlbumRevoked]("album.revoked")
	define[TracksGranted]("tracks.granted")
	define[TracksRevoked]("tracks.revoked")
}
