package events

import (
	"time"

	"storyhall/internal/money"
)

// PlanOffered puts its subject, a VIP plan, on sale.
type PlanOffered struct {
	Name   string       `json:"name" minLength:"1" maxLength:"60"`
	Months int          `json:"months" minimum:"1" maximum:"120"`
	Price  money.Amount `json:"price" minimum:"1" maximum:"100000000000"`
}

// PlanWithdrawn takes its subject, a VIP plan, off sale.
type PlanWithdrawn struct{}

// VIPExtended delivers its subject, an order: the user is a member for one more period.
type VIPExtended struct {
	User  string    `json:"user"`
	From  time.Time `json:"from"`
	Until time.Time `json:"until"`
}

// VIPShortened takes back what is left of the period that its subject, an order, gave.
type VIPShortened struct {
	User  string    `json:"user"`
	Until time.Time `json:"until"`
}

// VIPMonthClosed fixes how much of the VIP income goes to those whom members heard in a month. The site takes the rest.
type VIPMonthClosed struct {
	Transfer
	Month  string       `json:"month"`
	Shared money.Amount `json:"shared"`
}

// VIPIncomeShared pays one page of those creators.
type VIPIncomeShared struct {
	Transfer
	Month    string   `json:"month"`
	Creators []string `json:"creators"`
}

func (VIPExtended) orderStep()  {}
func (VIPShortened) orderStep() {}

func (VIPExtended) delivery() {}

func init() {
	define[PlanOffered]("vip_plan.offered")
	define[PlanWithdrawn]("vip_plan.withdrawn")
	define[VIPExtended]("vip.extended")
	define[VIPShortened]("vip.shortened")
	define[VIPMonthClosed]("vip.month_closed")
	define[VIPIncomeShared]("vip.income_shared")
}
