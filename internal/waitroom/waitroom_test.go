package waitroom_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/events"
	"storyhall/internal/waitroom"
)

var noon = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)

func at(minutes float64) time.Time { return noon.Add(time.Duration(minutes * float64(time.Minute))) }

type room struct {
	waitroom.Room
	places []waitroom.Place
}

func open(seed string, perMinute int, sale events.ShowSale) *room {
	r := new(room)
	r.Set(events.WaitingRoomSet{PerMinute: perMinute, Seed: seed, ShowSale: sale}, at(-600))
	return r
}

func (r *room) enter(people int, member bool, now time.Time) {
	for range people {
		r.places = append(r.places, r.Enter(member, now))
	}
}

// in returns those who have been let in, by the order of their arrival.
func (r *room) in(now time.Time) (people []int) {
	for i, place := range r.places {
		if r.Turn(place, now).MayBuy() {
			people = append(people, i)
		}
	}
	return people
}

func TestTheEarlyAreDrawnAndTheLateFollowInOrder(t *testing.T) {
	r := open("seed", 10, events.ShowSale{SaleStartsAt: noon})
	r.enter(100, false, at(-5))
	require.Empty(t, r.in(at(-0.01)))
	require.Equal(t, waitroom.Turn{Status: waitroom.Early, WaitSeconds: 60}, r.Turn(r.places[0], at(-1)))
	require.Len(t, r.in(noon), 1)
	r.enter(20, false, at(1))
	require.Len(t, r.in(at(2)), 21)
	require.Greater(t, slices.Max(r.in(at(2))), 50)
	require.Equal(t, waitroom.Turn{Status: waitroom.Waiting, Ahead: 79, WaitSeconds: 480}, r.Turn(r.places[100], at(2)))
	require.Equal(t, 99, r.Waiting(at(2)))
	in := r.in(at(10.5))
	require.Len(t, in, 106)
	require.Equal(t, 105, slices.Max(in))
}

func TestTheDrawFavoursNobody(t *testing.T) {
	firsts := make([]int, 5)
	for seed := range 2000 {
		r := open(fmt.Sprint(seed), 1, events.ShowSale{SaleStartsAt: noon})
		r.enter(5, false, at(-1))
		firsts[r.in(noon)[0]]++
	}
	require.InDeltaSlice(t, []int{400, 400, 400, 400, 400}, firsts, 70)
}

func TestAQuietTimeLetsNoCrowdIn(t *testing.T) {
	r := open("seed", 60, events.ShowSale{})
	r.enter(50, false, noon)
	require.Equal(t, []int{0}, r.in(noon))

	r = open("seed", 60, events.ShowSale{SaleStartsAt: at(60)})
	r.enter(50, false, at(-100))
	r.Reschedule(events.ShowSale{}, noon)
	require.Len(t, r.in(noon), 1, "nor does a sale that is brought forward")
}

func TestANewRateCountsFromNow(t *testing.T) {
	r := open("seed", 10, events.ShowSale{})
	r.enter(100, false, noon)
	r.Set(events.WaitingRoomSet{PerMinute: 2}, at(1))
	require.Len(t, r.in(at(1)), 11)
	require.Len(t, r.in(at(3)), 15)
}

func TestMembersAndEveryoneShareTheRate(t *testing.T) {
	r := open("seed", 2, events.ShowSale{VIPSaleStartsAt: at(-10), SaleStartsAt: noon})
	r.enter(10, false, at(-30))
	require.True(t, r.HasMembersLine(at(-20)))
	r.enter(30, true, at(-20))
	require.Len(t, r.in(noon), 21)
	require.GreaterOrEqual(t, slices.Min(r.in(at(4.5))), 10)
	require.Len(t, r.in(at(6)), 33)
	require.False(t, r.HasMembersLine(noon))
}
