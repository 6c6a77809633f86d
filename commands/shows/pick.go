package shows

import (
	"slices"

	"storyhall/events"
	"storyhall/internal/problem"
	"storyhall/internal/show"
)

// forgetLostPicks lets a party be seated afresh if a seat that we picked for it has gone, as before a late payment.
func (c *counter) forgetLostPicks(lines []events.Line, places []events.Place) {
	picked := func(i int) bool { return places[i].Seat != show.NoSeat && show.DetailOf(lines[i]).Choice != show.Named }
	for i, lost := range places {
		if picked(i) && !c.free(lost.Seat) {
			for j := range places {
				if places[j].Tier == lost.Tier && picked(j) {
					places[j].Seat = show.NoSeat
				}
			}
		}
	}
}

// seat gives a seat to each line that needs one, a tier at a time.
func (c *counter) seat(lines []events.Line, places []events.Place) *problem.Problem {
	for i, first := range places {
		if first.Seat != show.NoSeat || c.Tiers[first.Tier].Category == "" {
			continue
		}
		party, settled := 0, []int(nil)
		for _, p := range places {
			if p.Tier == first.Tier && p.Seat == show.NoSeat {
				party++
			} else if p.Tier == first.Tier {
				settled = append(settled, p.Seat)
			}
		}
		seats, err := c.best(first.Tier, party, show.DetailOf(lines[i]).Choice == show.Anywhere, settled)
		if err != nil {
			return problem.From(err)
		}
		hall := Tables.Hall(c.tx, c.Plan)
		for j := i; len(seats) > 0; j++ {
			if places[j].Tier == first.Tier && places[j].Seat == show.NoSeat {
				d := show.DetailOf(lines[j])
				d.Seat, places[j].Seat, seats = seats[0], seats[0], seats[1:]
				lines[j].Detail, lines[j].Title = d.String(), titleOf(lines[j].Item, hall, d.Seat)
			}
		}
	}
	return nil
}

// best picks seats of a tier, other than some that the order has already. Seats that were offered come first.
func (c *counter) best(tier, party int, maySplit bool, settled []int) ([]int, error) {
	picker, offered := c.picker(), []int(nil)
	for _, p := range c.offeredIn(tier) {
		if !slices.Contains(settled, p.Seat) {
			offered = append(offered, p.Seat)
		}
	}
	if len(offered) >= party {
		return offered[:party], nil
	}
	// The picker goes by the state, so it must be left as it was found.
	settled = slices.DeleteFunc(settled, picker.Taken)
	picker.Take(settled...)
	defer picker.Free(settled...)
	picker.Free(offered...)
	defer picker.Take(offered...)
	return picker.Best(c.PlanCategory(c.Tiers[tier].Category), party, maySplit)
}
