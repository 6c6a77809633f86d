package events

import "storyhall/internal/money"

// OrderStep is any event in the story of its subject, an order.
type OrderStep interface{ orderStep() }

// Delivery is any step that hands over what an order bought.
type Delivery interface{ delivery() }

// Line is one thing in an order, at the price that was quoted.
type Line struct {
	Item     string       `json:"item" doc:"The id of what is bought"`
	Title    string       `json:"title"`
	Price    money.Amount `json:"price" doc:"Before the discount"`
	Discount money.Amount `json:"discount,omitempty"`
	Seller   string       `json:"seller,omitempty"`
}

// OrderPlaced begins a checkout.
type OrderPlaced struct {
	Buyer   string `json:"buyer"`
	Kind    string `json:"kind"`
	Lines   []Line `json:"lines"`
	PayWith string `json:"pay_with"`
}

// AlbumGranted lets a listener hear a whole album for good.
type AlbumGranted struct {
	User  string `json:"user"`
	Album string `json:"album"`
}

// DeliveryRefused says that what was paid for can't be had.
type DeliveryRefused struct {
	Reason string `json:"reason"` // a problem's code
}

// OrderCompleted ends an order that is paid and delivered.
type OrderCompleted struct{}

// OrderCancelled ends an order with nothing paid and nothing delivered.
type OrderCancelled struct {
	Reason string `json:"reason"`
}

func (OrderPlaced) orderStep()     {}
func (WalletDebited) orderStep()   {}
func (AlbumGranted) orderStep()    {}
func (DeliveryRefused) orderStep() {}
func (WalletRefunded) orderStep()  {}
func (OrderCompleted) orderStep()  {}
func (OrderCancelled) orderStep()  {}

func (AlbumGranted) delivery() {}

func init() {
	define[OrderPlaced]("order.placed")
	define[AlbumGranted]("album.granted")
	define[DeliveryRefused]("delivery.refused")
	define[OrderCompleted]("order.completed")
	define[OrderCancelled]("order.cancelled")
}
