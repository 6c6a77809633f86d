package shows_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/commands"
	"storyhall/commands/commandstest"
	"storyhall/commands/orders"
	"storyhall/commands/shows"
	"storyhall/events"
	"storyhall/events/log"
	"storyhall/internal/order"
	"storyhall/internal/seating"
	"storyhall/internal/show"
	"storyhall/internal/store/storetest"
	"storyhall/projections/audit"
	"storyhall/sagas"
)

var gig = shows.One{ID: "gig"}

// onSale starts with a free show that has one row of four seats, and standing room.
func onSale(t *testing.T) *commandstest.Story {
	plan, err := seating.Make(seating.Layout{Sections: []seating.Section{{Name: "S", Rows: 1, Seats: 4}}})
	require.NoError(t, err)
	return commandstest.With(t, sagas.All).As("ann").When(func(tx *commands.Tx) error {
		tx.Emit(gig.ID, events.ShowCreated{
			Owner: "owner", Plan: shows.StorePlan(tx, plan), ShowTerms: events.ShowTerms{LimitPerAccount: 1000},
			ShowDate: events.ShowDate{StartsAt: commandstest.Start.Add(time.Hour), EndsAt: commandstest.Start.Add(2 * time.Hour)},
			Tiers:    []events.Tier{{Name: "Stalls", Category: "S"}, {Name: "Floor", Capacity: 1000}},
		})
		tx.Emit(gig.ID, events.ShowPublished{})
		return nil
	})
}

func buying(choice shows.Choice) func(*commands.Tx) error {
	return func(tx *commands.Tx) error {
		wish := orders.Wish{Kind: show.Kind, Fields: shows.Wish{ShowID: gig.ID, Choice: choice}}
		_, err := orders.Shop{}.Buy(tx, wish, orders.Method{With: order.ByWallet})
		return err
	}
}

func stalls(quantity int) shows.Choice {
	return shows.Choice{Lot: shows.Lot{Tier: "Stalls", Quantity: quantity}}
}

func issued(seats ...int) events.TicketsIssued {
	d := events.TicketsIssued{Party: events.Party{Show: gig.ID, User: "ann"}}
	for _, seat := range seats {
		d.Places = append(d.Places, events.Place{Seat: seat})
	}
	return d
}

func TestThePickerFollowsAnUndoAndAReplay(t *testing.T) {
	s := onSale(t).When(buying(stalls(2))).Then("order.placed", issued(0, 1), "order.completed")
	s.When(func(tx *commands.Tx) error {
		require.NoError(t, buying(stalls(2))(tx))
		return order.ErrNoSuchOrder
	}).Refused(order.ErrNoSuchOrder)
	s.When(buying(shows.Choice{SeatIDs: []string{"S-1-3"}})).Then("order.placed", issued(2), "order.completed")
	s.Restart(new(storetest.Map)).When(buying(stalls(2))).Refused(orders.ErrSoldOut)
	s.When(buying(stalls(1))).Then("order.placed", issued(3), "order.completed")
}

func TestBestAvailableLeavesOutTheSeatsThatTheOrderNames(t *testing.T) {
	choice := stalls(3)
	choice.SeatIDs = []string{"S-1-2"}
	s := onSale(t).When(buying(choice)).Refused(seating.ErrSplit)
	choice.Split = true
	s.When(buying(choice)).Then("order.placed", issued(1, 2, 3, 0), "order.completed")
}

func TestASaleIsWarmedJustBeforeItStarts(t *testing.T) {
	sale := events.ShowSale{VIPSaleStartsAt: commandstest.Start.Add(time.Minute), SaleStartsAt: commandstest.Start.Add(2 * time.Minute)}
	s := onSale(t).Given(commandstest.On(gig.ID, events.ShowTermsChanged{ShowSale: sale}))
	s.After(57*time.Second).Then("timer.fired", events.TimerSet{Timer: string(shows.Warming), Due: commandstest.Start.Add(117 * time.Second)})
	s.After(time.Minute).Then("timer.fired")
}

func TestACancelledShowIsRefundedOverSeveralCommits(t *testing.T) {
	s := onSale(t)
	for range 120 {
		s.When(buying(shows.Choice{Lot: shows.Lot{Tier: "Floor"}}))
	}
	s.When(commandstest.Sending(shows.Cancel, gig)).Restart(new(storetest.Map)).After(time.Second)
	var perCommit []int
	require.NoError(t, events.Read(t.Context(), s.Log, log.Checkpoint{}, func(commits []events.Commit) error {
		for _, c := range commits {
			spent := 0
			for _, e := range c.Events {
				if d, is := e.Data.(events.TicketsRevoked); is && d.Spent {
					spent++
				}
			}
			if spent > 0 {
				perCommit = append(perCommit, spent)
			}
		}
		return nil
	}))
	require.Equal(t, []int{50, 50, 20}, perCommit)
}

func TestTheAuditFindsASeatThatIsSoldTwiceOrLeftHeld(t *testing.T) {
	s := onSale(t).When(buying(stalls(2))).When(buying(stalls(2)))
	happened, _ := s.Outcome()
	last := happened[0].Subject
	s.Given(commandstest.On(last, events.TicketsHeld{Party: issued(0).Party}))
	report, err := audit.Run(t.Context(), s.Log, s.Now())
	require.NoError(t, err)
	for _, finding := range []string{"has oversold", "seat 0 of show gig went to both", "is completed, and holds 1 places"} {
		require.Contains(t, fmt.Sprint(report.Findings), finding)
	}
}
