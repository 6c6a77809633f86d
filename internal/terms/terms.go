// Package terms is the one rule of what an album costs and who may hear its tracks.
package terms

import (
	"cmp"

	"storyhall/internal/money"
	"storyhall/internal/problem"
)

// The kinds of access, and what is sold.
const (
	Free = "free"
	VIP  = "vip"
	Paid = "paid"

	Whole   = "album"
	ByTrack = "track"
)

// Terms are how an album is offered.
type Terms struct {
	Access             string       `json:"access" required:"false" enum:"free,vip,paid" doc:"Who may listen; free by default"`
	SoldAs             string       `json:"sold_as" required:"false" enum:"album,track" doc:"What the price buys; album by default"`
	Price              money.Amount `json:"price" required:"false" minimum:"0" maximum:"100000000000"`
	DiscountPercent    int          `json:"discount_percent" required:"false" minimum:"0" maximum:"100" doc:"Taken off the whole album's price"`
	VIPDiscountPercent int          `json:"vip_discount_percent" required:"false" minimum:"0" maximum:"100" doc:"Taken off for members, if it is the larger discount"`
	FreeTracks         int          `json:"free_tracks" required:"false" minimum:"0" maximum:"100000" doc:"How many of the first tracks anyone may hear"`
	FreeSeconds        int          `json:"free_seconds" required:"false" minimum:"0" maximum:"3600" doc:"How much of the start of every other track anyone may hear"`
}

// Checked returns the terms with their defaults filled in, or why they make no sense.
func (t Terms) Checked() (Terms, error) {
	if t.Access == "" && t.Price > 0 {
		t.Access = Paid
	}
	t.Access, t.SoldAs = cmp.Or(t.Access, Free), cmp.Or(t.SoldAs, Whole)
	if t.Access == Paid && t.Price == 0 {
		return t, problem.ErrInvalid.Withf("A paid album needs a price above zero.")
	}
	return t, nil
}

// Sells reports whether the album can be bought in that way: Whole or ByTrack.
func (t Terms) Sells(as string) bool { return t.Access != Free && t.Price > 0 && t.SoldAs == as }

// Discount returns what a buyer saves on the whole album.
func (t Terms) Discount(member bool) money.Amount {
	if member {
		return money.Percent(t.Price, max(t.DiscountPercent, t.VIPDiscountPercent))
	}
	return money.Percent(t.Price, t.DiscountPercent)
}

// Holding is what one listener has bought of one album.
type Holding struct {
	Whole  bool            `json:",omitempty"`
	Tracks map[string]bool `json:",omitempty"`
}

// Any reports whether anything is held.
func (h Holding) Any() bool { return h.Whole || len(h.Tracks) > 0 }

// Has reports whether a track is held.
func (h Holding) Has(track string) bool { return h.Whole || h.Tracks[track] }

// Standing is all that matters of a listener, for one album.
type Standing struct {
	Holding
	Member bool // of VIP, now
	Staff  bool // works on the album, or moderates
}

// Opens reports whether a listener may hear, without having bought it, the track with that number. Numbers start at 1.
func (t Terms) Opens(number int, member bool) bool {
	return t.Access == Free || number <= t.FreeTracks || t.Access == VIP && member
}
