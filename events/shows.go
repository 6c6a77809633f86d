package events

import (
	"time"

	"storyhall/internal/money"
	"storyhall/internal/seating"
)

// ShowChange is any event that changes its subject, a show.
type ShowChange interface{ showChange() }

// ShowWords is the part of a show that is reviewed, beside the names of its tiers.
type ShowWords struct {
	Title      string   `json:"title" minLength:"1" maxLength:"200"`
	Performers []string `json:"performers,omitempty" maxItems:"50" doc:"Each of up to 100 characters"`
	Notes      string   `json:"notes,omitempty" maxLength:"20000" doc:"Markdown"`
}

// ShowRevision is a show's words with its poster, a key in the media store.
type ShowRevision struct {
	ShowWords
	Poster string `json:"poster,omitempty"`
}

// ShowTerms is how a show is filed, sold and refunded.
type ShowTerms struct {
	Category        string   `json:"category,omitempty" enum:"storytelling,comedy,concert,theatre,talk,family,other"`
	Albums          []string `json:"album_ids,omitempty" maxItems:"12" doc:"Published albums that go with it"`
	LimitPerAccount int      `json:"limit_per_account,omitempty" minimum:"0" maximum:"1000000" doc:"Across orders; 6 by default"`
	LimitPerOrder   int      `json:"limit_per_order,omitempty" minimum:"0" maximum:"50" doc:"By default the limit per account, up to 50"`
	RealNames       bool     `json:"real_names,omitempty" doc:"Each ticket needs a saved holder, and one ID gets one ticket"`
	NoRefunds       bool     `json:"no_refunds,omitempty" doc:"Buyers can't refund, unless the show is moved"`
	RefundHours     int      `json:"refund_hours,omitempty" minimum:"0" maximum:"8760" doc:"Buyers can refund until this long before the start"`
}

// ShowSale is when a show's tickets go on sale: at once, if there is no time.
type ShowSale struct {
	SaleStartsAt    time.Time `json:"sale_starts_at,omitzero"`
	VIPSaleStartsAt time.Time `json:"vip_sale_starts_at,omitzero"`
}

// ShowDate is where and when a show is.
type ShowDate struct {
	Venue    string    `json:"venue_id"`
	StartsAt time.Time `json:"starts_at"`
	EndsAt   time.Time `json:"ends_at"`
}

// Tier is a kind of ticket. It is seated if it has a category, and standing if it has a capacity.
type Tier struct {
	Name     string       `json:"name" minLength:"1" maxLength:"60"`
	Price    money.Amount `json:"price" minimum:"0" maximum:"1000000000"`
	Capacity int          `json:"capacity,omitempty" minimum:"0" maximum:"10000000" doc:"Of a standing tier"`
	Category string       `json:"category,omitempty" maxLength:"200" doc:"Of the seating plan, for a seated tier"`
}

// ShowPlan names a stored seating plan, and says what is in it.
type ShowPlan struct {
	ID         string         `json:"id"`
	Pages      int            `json:"pages"`
	Seats      int            `json:"seats"`
	Categories []PlanCategory `json:"categories"` // in the plan's order
}

// PlanCategory is some seats of a plan that are priced alike.
type PlanCategory struct {
	Name  string `json:"name"`
	Seats int    `json:"seats"`
}

// PlanPageStored keeps one page, counted from 0, of its subject: a seating plan, named by the digest of its JSON.
type PlanPageStored struct {
	Page int          `json:"page"`
	Part seating.Plan `json:"part"`
}

// ShowCreated begins a draft.
type ShowCreated struct {
	Owner string `json:"owner"`
	Tour  string `json:"tour"` // the id of the tour's first date
	ShowRevision
	ShowTerms
	ShowSale
	ShowDate
	Tiers []Tier   `json:"tiers"`
	Plan  ShowPlan `json:"plan,omitzero"`
}

// ShowRevised changes the words of a show that has never been published.
type ShowRevised struct{ ShowRevision }

// ShowEditProposed has new words wait for review, beside the published ones.
type ShowEditProposed struct{ ShowRevision }

// ShowEditApproved puts the proposed words in the place of the published ones.
type ShowEditApproved struct{}

// ShowEditRejected leaves the published words.
type ShowEditRejected struct {
	Reason string `json:"reason"`
}

// ShowEditDropped forgets the proposed words.
type ShowEditDropped struct{}

// ShowTermsChanged replaces a show's terms and times of sale.
type ShowTermsChanged struct {
	ShowTerms
	ShowSale
}

// ShowTiersChanged replaces a show's tiers. Those that tickets name keep their places in the list.
type ShowTiersChanged struct {
	Tiers []Tier `json:"tiers"`
}

// ShowPlanChanged replaces or removes the plan of a show that has had no order. No seat is blocked then.
type ShowPlanChanged struct {
	Plan ShowPlan `json:"plan,omitzero"`
}

// ShowMoved gives a show another venue or time. Its tickets stay good.
type ShowMoved struct {
	ShowDate
	Refundable bool `json:"refundable,omitempty"` // the orders so far may be refunded, whatever the terms say
}

// ShowSubmitted asks for a show to be published.
type ShowSubmitted struct{}

// ShowPublished lets anyone see a show.
type ShowPublished struct{}

// ShowRejected keeps a show from being published.
type ShowRejected struct {
	Reason string `json:"reason"`
}

// ShowUnpublished hides a show and stops its sale. Its tickets stay good.
type ShowUnpublished struct{}

// ShowCancelled calls a show off for good. A moderator's takedown also hides it.
type ShowCancelled struct {
	Takedown string `json:"takedown,omitempty"` // the reason
	Quiet    bool   `json:"quiet,omitempty"`    // it was over or off already, so nobody is refunded or told
}

// ShowHappened says that a show has ended, so its seller's share is payable.
type ShowHappened struct{}

// ShowDeleted does away with a show that was never published.
type ShowDeleted struct{}

// ShowNewsAdvanced begins, or ends one page of, telling a show's buyers that it was moved or cancelled.
type ShowNewsAdvanced struct {
	After    string `json:"after,omitempty"` // an order
	Finished bool   `json:"finished,omitempty"`
}

func (ShowCreated) showChange()      {}
func (ShowRevised) showChange()      {}
func (ShowEditProposed) showChange() {}
func (ShowEditApproved) showChange() {}
func (ShowEditRejected) showChange() {}
func (ShowEditDropped) showChange()  {}
func (ShowTermsChanged) showChange() {}
func (ShowTiersChanged) showChange() {}
func (ShowPlanChanged) showChange()  {}
func (ShowMoved) showChange()        {}
func (ShowSubmitted) showChange()    {}
func (ShowPublished) showChange()    {}
func (ShowRejected) showChange()     {}
func (ShowUnpublished) showChange()  {}
func (ShowCancelled) showChange()    {}
func (ShowHappened) showChange()     {}
func (ShowDeleted) showChange()      {}

func init() {
	define[PlanPageStored]("plan.page_stored")
	define[ShowCreated]("show.created")
	define[ShowRevised]("show.revised")
	define[ShowEditProposed]("show.edit_proposed")
	define[ShowEditApproved]("show.edit_approved")
	define[ShowEditRejected]("show.edit_rejected")
	define[ShowEditDropped]("show.edit_dropped")
	define[ShowTermsChanged]("show.terms_changed")
	define[ShowTiersChanged]("show.tiers_changed")
	define[ShowPlanChanged]("show.plan_changed")
	define[ShowMoved]("show.moved")
	define[ShowSubmitted]("show.submitted")
	define[ShowPublished]("show.published")
	define[ShowRejected]("show.rejected")
	define[ShowUnpublished]("show.unpublished")
	define[ShowCancelled]("show.cancelled")
	define[ShowHappened]("show.happened")
	define[ShowDeleted]("show.deleted")
	define[ShowNewsAdvanced]("show.news_advanced")
}
