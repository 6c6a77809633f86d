package scenarios_test

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/internal/access"
	"storyhall/test/paytest"
	"storyhall/test/sitetest"
)

// theatre is one row of seats at 100, and a floor for two at 50.
func theatre(seats int) M {
	return M{
		"layout": M{"sections": []M{{"name": "S", "rows": 1, "seats": seats}}},
		"tiers":  []M{{"name": "Stalls", "price": 100, "category": "S"}, {"name": "Floor", "price": 50, "capacity": 2}},
	}
}

func remaining(s *sitetest.Site, show string) string {
	return s.Stranger.OK("GET /shows/"+show, nil).Str("tiers.#.remaining")
}

func ticketsOf(u *sitetest.User) *sitetest.Answer { return u.OK("GET /me/tickets", nil) }

// atOnce returns the statuses of calls that are made together, in order.
func atOnce(count int, call func(i int) *sitetest.Answer) []int {
	statuses := make([]int, count)
	var calls sync.WaitGroup
	for i := range count {
		calls.Go(func() { statuses[i] = call(i).Status })
	}
	calls.Wait()
	return slices.Sorted(slices.Values(statuses))
}

func TestFromAQuoteToTheDoor(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	owner, ann := s.SignUp("owner", access.Creator), s.SignUp("ann").Credit(1000)
	id := owner.PutOn(theatre(6))
	wish := M{"kind": "tickets", "show_id": id, "seat_ids": []string{"S-1-1"}, "tiers": []M{{"tier": "stalls", "quantity": 2}, {"tier": "Floor"}}}
	o := ann.Wish(wish, "wallet").Is(201).Has(M{"status": "completed", "total": 350, "lines.0.title": "Stalls · Row 1, Seat 1"})
	require.Equal(t, "[3,1]", remaining(s, id))
	tickets := ticketsOf(ann).Has(M{"items.#": 4, "items.0.seat_id": "S-1-1", "items.0.order_id": o.ID(), "items.3.seat_id": "", "items.3.status": "valid"})
	for _, page := range []string{"/me/tickets", "/me/orders/" + o.ID()} {
		shown := string(ann.Fetch("GET "+page, "Accept-Language", "zh").Is(200).Body)
		require.Contains(t, shown, "Stalls · 1排 1座")
		require.NotContains(t, shown, "Row 1")
	}
	first := ann.OK("GET /me/tickets?limit=3", nil)
	rest := ann.OK("GET /me/tickets?limit=3&cursor="+first.Str("next_cursor"), nil).Has(M{"next_cursor": ""})
	require.Equal(t, tickets.Strings("items.#.id"), append(first.Strings("items.#.id"), rest.Strings("items.#.id")...))
	require.Contains(t, string(ann.OK("GET /tickets/"+tickets.Str("items.0.id")+"/calendar.ics", nil).Body), `DESCRIPTION:Stalls · Row 1\, Seat 1`)

	scan := func(show, code string) *sitetest.Answer {
		return owner.Call("POST /shows/"+show+"/admissions", M{"code": code})
	}
	code := tickets.Str("items.0.code")
	scan(id, tickets.Str("items.0.id")).Refused(404, "no_such_ticket")
	scan(id, tickets.Str("items.1.id")+code[len(tickets.Str("items.1.id")):]).Refused(404, "no_such_ticket")
	scan(owner.PutOn(nil), code).Refused(409, "wrong_show")
	require.Equal(t, []int{201, 409}, atOnce(2, func(int) *sitetest.Answer { return scan(id, code) }), "two doors")
	admitted, err := time.Parse(time.RFC3339, ticketsOf(ann).Has(M{"items.0.status": "admitted"}).Str("items.0.admitted_at"))
	require.NoError(t, err)
	require.Contains(t, scan(id, code).Refused(409, "already_admitted").Str("detail"), admitted.Format(time.RFC3339))

	ann.Call("POST /tickets/"+tickets.Str("items.0.id")+"/refund", nil).Refused(409, "already_admitted")
	s.Admin.OK("POST /tickets/"+tickets.Str("items.0.id")+"/refund", nil)
	require.Equal(t, "[3,1]", remaining(s, id), "a used ticket does not go back on sale")
	ann.Book(id, M{"seat_ids": []string{"S-1-1"}}).Refused(409, "sold_out")
	for range 2 {
		ann.OK("POST /tickets/"+tickets.Str("items.1.id")+"/refund", nil)
	}
	require.Equal(t, "[4,1]", remaining(s, id))
	require.Equal(t, 850, ann.Balance())
	scan(id, tickets.Str("items.1.code")).Refused(409, "ticket_void")

	payOut := func() *sitetest.Answer {
		return s.Admin.Call("POST /admin/payouts", M{"user_id": owner.ID, "amount": 105})
	}
	for _, wait := range []time.Duration{5 * 24 * time.Hour, 5*24*time.Hour + time.Hour} {
		s.Advance(wait)
		s.Admin = s.LogIn("admin")
		payOut().Refused(409, "above_payable")
	}
	s.Admin.Book(id, M{"tier": "Floor"}).Refused(409, "not_for_sale")
	s.Advance(time.Hour)
	s.Eventually("the share is payable", func() bool { return payOut().Status == 201 })
}

func TestOneBuyerGetsTheLastTicket(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t, paytest.StartWeChat(t, "wx1").Flags()...)
	buyers := []*sitetest.User{s.SignUp("ann").Credit(500), s.SignUp("bob").Credit(500)}
	for _, choice := range []M{{"tier": "Stalls"}, {"seat_ids": []string{"S-1-1"}}, {"tier": "Floor", "quantity": 2}} {
		id := s.Admin.PutOn(theatre(1))
		require.Equal(t, []int{201, 409, 409, 409}, atOnce(4, func(i int) *sitetest.Answer {
			wish := M{"kind": "tickets", "show_id": id}
			if maps.Copy(wish, choice); i < 2 {
				return buyers[i].Wish(wish, []string{"wallet", "wechat"}[i])
			}
			return buyers[i%2].Book(id, choice)
		}))
	}
}

func TestAnOrderIsAllOrNothingAndWithinItsLimits(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ann, id := s.SignUp("ann").Credit(1000), s.Admin.PutOn(theatre(12))
	ann.Book(id, M{"tiers": []M{{"tier": "Stalls", "quantity": 2}, {"tier": "Floor", "quantity": 3}}}).Refused(409, "sold_out")
	ann.Book(id, M{"tier": "Stalls", "quantity": 7}).Refused(409, "limit_reached")
	ann.Book(id, M{"tier": "Gods"}).Refused(422, "no_such_tier")
	ann.Book(id, M{"seat_ids": []string{"S-9-9"}}).Refused(422, "no_such_seat")
	ann.Book(id, M{"seat_ids": []string{"S-1-1", "S-1-1"}}).Refused(422, "invalid")
	s.SignUp("poor").Book(id, M{"tier": "Stalls"}).Refused(402, "insufficient_funds")
	require.Equal(t, "[12,2]", remaining(s, id))

	first := ann.Book(id, M{"tier": "Stalls", "quantity": 4}).Is(201).ID()
	ann.Book(id, M{"tier": "Stalls", "quantity": 3}).Refused(409, "limit_reached")
	s.Restart()
	ann.Book(id, M{"tier": "Stalls", "quantity": 2}).Is(201)
	ann.OK("POST /orders/"+first+"/refund", nil)
	ann.Book(id, M{"tier": "Floor", "quantity": 2}).Is(201)
	s.Admin.OK("POST /admin/grants", M{"user": "ann", "wish": M{"kind": "tickets", "show_id": id, "tier": "Stalls", "quantity": 7, "split": true}}).Has(M{"total": 0})
	require.Equal(t, "[3,0]", remaining(s, id))

	tiers := theatre(0)["tiers"].([]M)
	tiers[1]["capacity"] = 1
	s.Admin.Call("PUT /shows/"+id+"/tiers", M{"tiers": tiers}).Refused(409, "show_has_orders")
	s.Admin.Call("PUT /shows/"+id, M{"title": "Tales by Night", "no_refunds": true}).Refused(409, "show_has_orders")
	s.Admin.Call("DELETE /shows/"+id+"/plan", nil).Refused(409, "show_has_orders")
}

func TestAdjacencyComesFromPositions(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ann := s.SignUp("ann").Credit(1000)
	id := s.Admin.PutOn(M{ // 3 and 4 face each other across an aisle
		"seating_plan": rowOf(map[string]int{"7": 0, "1": 25, "3": 50, "4": 150, "9": 175}), "tiers": []M{{"name": "A", "price": 10, "category": "a"}},
	})
	ann.Book(id, M{"seat_ids": []string{"box"}}).Refused(409, "not_for_sale")
	ann.Book(id, M{"quantity": 4}).Refused(409, "no_adjacent_seats")
	ann.Book(id, M{"quantity": 3}).Is(201)
	require.ElementsMatch(t, []string{"s7", "s1", "s3"}, ticketsOf(ann).Strings("items.#.seat_id"))

	s.Admin.Call("POST /shows/"+id+"/block", M{"seat_ids": []string{"s4", "s3"}}).Refused(409, "sold_out")
	s.Admin.OK("POST /shows/"+id+"/block", M{"seat_ids": []string{"s4", "s4"}})
	require.Equal(t, "[1]", remaining(s, id))
	ann.Book(id, M{"seat_ids": []string{"s4"}}).Refused(409, "sold_out")
	s.Admin.OK("POST /shows/"+id+"/unblock", M{"seat_ids": []string{"s4", "s3"}})
	ann.Book(id, M{"quantity": 2}).Is(201)
}

func TestMembersBuyFirst(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ann, member := s.SignUp("ann").Credit(100), s.SignUp("member").Credit(100)
	s.Admin.OK("POST /admin/grants", M{"user": "member", "wish": M{"kind": "vip", "days": 5}})
	show := theatre(4)
	show["vip_sale_starts_at"], show["sale_starts_at"] = s.Now().Add(time.Hour), s.Now().Add(2*time.Hour)
	id := s.Admin.PutOn(show)
	member.Book(id, M{"tier": "Stalls"}).Refused(409, "sale_not_started")
	s.Advance(time.Hour)
	member.Book(id, M{"tier": "Stalls"}).Is(201)
	ann.Call("POST /quotes", M{"kind": "tickets", "show_id": id, "tier": "Stalls"}).Refused(409, "sale_not_started")
	s.Advance(time.Hour)
	ann.Book(id, M{"tier": "Stalls"}).Is(201)
}

func TestAHoldEndsAndALatePaymentGetsWhatIsLeft(t *testing.T) {
	t.Parallel()
	wechat := paytest.StartWeChat(t, "wx1")
	s := sitetest.Start(t, wechat.Flags()...)
	pay := func(order string) {
		require.Equal(t, 204, wechat.Notify(s.URL, wechat.Pay(order+"p1"), time.Now(), nil))
	}
	ann, bob, id := s.SignUp("ann"), s.SignUp("bob").Credit(1000), s.Admin.PutOn(theatre(3))
	named := ann.Book(id, M{"seat_ids": []string{"S-1-1"}, "pay_with": "wechat"}).Is(201).Has(M{"status": "awaiting_payment"}).ID()
	picked := ann.Book(id, M{"tier": "Stalls", "pay_with": "wechat"}).Is(201)
	paid := ann.Book(id, M{"tier": "Floor", "pay_with": "wechat"}).ID()
	require.Equal(t, "[1,1]", remaining(s, id))
	ticketsOf(ann).Has(M{"items.#": 0})
	for _, order := range []string{named, picked.ID(), paid} {
		ann.Await(order, "payment.state", "open")
	}
	pay(paid)
	ticketsOf(ann).Has(M{"items.#": 1})

	s.Advance(10 * time.Minute)
	ann.Await(named, "status", "cancelled")
	ann.Await(picked.ID(), "status", "cancelled")
	require.Equal(t, "[3,1]", remaining(s, id))
	title := picked.Str("lines.0.title")
	bob.Book(id, M{"seat_ids": []string{"S-1-1", "S-1-" + title[len(title)-1:]}}).Is(201)
	pay(named)
	ann.Await(named, "refunds.0.reason", "undeliverable")
	pay(picked.ID())
	require.NotEqual(t, title, ann.Await(picked.ID(), "status", "completed").Str("lines.0.title"))
	require.Equal(t, "[0,1]", remaining(s, id))
}

func TestAnAccountCannotRenewItsHoldsForEver(t *testing.T) {
	t.Parallel()
	wechat := paytest.StartWeChat(t, "wx1")
	s := sitetest.Start(t, wechat.Flags()...)
	ann, id, later := s.SignUp("ann").Credit(100), s.Admin.PutOn(nil), M{"pay_with": "wechat"}
	var order string
	for range 5 {
		order = ann.Book(id, later).Is(201).ID()
		ann.Await(order, "payment.state", "open")
		ann.OK("POST /orders/"+order+"/cancel", nil)
		ann.Await(order, "status", "cancelled")
	}
	ann.Book(id, later).Refused(409, "too_many_unpaid")
	ann.Book(id, nil).Is(201)
	ann.Book(s.Admin.PutOn(nil), later).Is(201)
	require.Equal(t, 204, wechat.Notify(s.URL, wechat.Pay(order+"p1"), time.Now(), nil))
	ann.Await(order, "status", "completed")
	s.Advance(24 * time.Hour)
	ann.Book(id, later).Is(201)
}

func TestShowsStopSellingWhenTheirVenueIsTakenDown(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	owner, ann := s.SignUp("owner", access.Creator), s.SignUp("ann").Credit(1000)
	id, elsewhere := owner.PutOn(nil), owner.PutOn(nil)
	venueOf := func(show string) string { return owner.OK("GET /shows/"+show, nil).Str("venue_id") }
	venue := venueOf(id)
	for range 51 { // more than a commit unpublishes
		s.Admin.PutOn(M{"venue_id": venue})
	}
	ann.Book(id, nil).Is(201)
	s.Admin.OK("POST /venues/"+venue+"/takedown", M{"reason": "It does not exist"})
	s.Eventually("no show is listed there", func() bool { return s.Admin.OK("GET /venues/"+venue+"/shows", nil).Int("items.#") == 0 })
	ann.Book(id, nil).Refused(409, "not_for_sale")
	require.NotContains(t, string(ann.Fetch("GET /me/tickets/"+ticketsOf(ann).Str("items.0.id")).Is(200).Body), `href="/shows/`+id, "a link to a hidden page")
	ann.Book(elsewhere, nil).Is(201)
	require.Contains(t, string(owner.OK("GET /me/notices", nil).Body), "show_lost_venue")
	owner.Call("POST /shows/"+id+"/publish", nil).Refused(409, "venue_barred")

	owner.OK("POST /shows/"+id+"/move", M{"venue_id": venueOf(elsewhere), "starts_at": s.Now().Add(48 * time.Hour)})
	owner.OK("POST /shows/"+id+"/publish", nil)
	ann.Book(id, nil).Is(201)
	ticketsOf(ann).Has(M{"items.#.status": `["valid","valid","valid"]`})
}

func TestOneIDGetsOneTicket(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ann, bob, id := s.SignUp("ann").Credit(1000), s.SignUp("bob").Credit(1000), s.Admin.PutOn(M{"real_names": true})
	save := func(u *sitetest.User, kind, number string) *sitetest.Answer {
		return u.Call("POST /me/holders", M{"name": "李小龙", "id_kind": kind, "id_number": number})
	}
	save(ann, "mainland_id", "110105194912310021").Refused(422, "invalid_id_number")
	herself, friend := save(ann, "mainland_id", "11010519491231002X").Is(201).ID(), save(ann, "passport", "E12345678").Is(201).ID()
	same := save(bob, "mainland_id", "１10105 19491231 002x").Is(201).ID()
	save(ann, "passport", "e12345678").Refused(409, "holder_saved")

	ann.Book(id, M{"quantity": 2, "holder_ids": []string{herself}}).Refused(422, "holders_required")
	ann.Book(id, M{"quantity": 2, "holder_ids": []string{herself, herself}}).Refused(409, "id_has_ticket")
	bob.Book(id, M{"holder_ids": []string{friend}}).Refused(404, "no_such_holder")
	ann.Book(id, M{"quantity": 2, "holder_ids": []string{herself, friend}}).Is(201)
	bob.Book(id, M{"holder_ids": []string{same}}).Refused(409, "id_has_ticket")

	ann.OK("DELETE /me/holders/"+herself, nil)
	tickets := ticketsOf(ann).Has(M{"items.0.holder.id_number": "**************002X"})
	s.Admin.OK("POST /shows/"+id+"/admissions", M{"code": tickets.Str("items.1.code")}).Has(M{"holder.name": "李小龙", "holder.id_number": "*****5678"})
	ann.OK("POST /tickets/"+tickets.Str("items.0.id")+"/refund", nil)
	s.Admin.OK("POST /admin/grants", M{"user": "bob", "wish": M{"kind": "tickets", "show_id": id}})
	ticketsOf(bob).Has(M{"items.0.holder.name": "李小龙"})

	require.Contains(t, string(ann.OK("GET /me/data", nil).Body), "E12345678")
	log := string(s.Admin.OK("GET /admin/events", nil).Body)
	for _, personal := range []string{"李小龙", "E12345678", "19491231"} {
		require.NotContains(t, log, personal)
	}
}

func TestMovingOpensRefundsAndCancellingRefundsEveryone(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t, paytest.StartWeChat(t, "wx1").Flags()...)
	ann, bob := s.SignUp("ann").Credit(30_000), s.SignUp("bob").Credit(100)
	id := s.Admin.PutOn(M{"no_refunds": true, "limit_per_account": 300, "tiers": []M{{"name": "Floor", "price": 100, "capacity": 300}}})
	atOnce(210, func(int) *sitetest.Answer { return ann.Book(id, nil).Is(201) }) // more than a page of news
	order := bob.Book(id, nil).ID()
	bob.Call("POST /orders/"+order+"/refund", nil).Refused(409, "refund_window_closed")
	told := func(u *sitetest.User, kind string) {
		s.Eventually("the notice "+kind, func() bool { return slices.Contains(u.OK("GET /me/notices", nil).Strings("items.#.kind"), kind) })
	}

	s.Admin.OK("POST /shows/"+id+"/move", M{"starts_at": "2090-01-01T20:00"})
	told(bob, "show_moved")
	ticketsOf(bob).Has(M{"items.0.status": "valid", "items.0.show.moved": true, "items.0.show.starts_at": "2090-01-01T20:00:00+08:00"})
	bob.OK("POST /orders/"+order+"/refund", nil)
	s.Advance(time.Second)
	bob.Call("POST /orders/"+bob.Book(id, nil).Is(201).ID()+"/refund", nil).Refused(409, "refund_window_closed")
	unpaid := bob.Book(id, M{"pay_with": "wechat"}).Is(201).ID()

	s.Admin.OK("POST /shows/"+id+"/cancel", nil).Has(M{"status": "cancelled"})
	s.Restart()
	bob.Await(unpaid, "status", "cancelled")
	told(bob, "show_cancelled")
	s.Eventually("everybody is refunded", func() bool { return ann.Balance() == 30_000 && bob.Balance() == 100 })
	require.Equal(t, "[89]", remaining(s, id), "nothing that was sold goes back on sale")
	bob.Book(id, nil).Refused(409, "not_for_sale")
	s.Admin.Call("POST /shows/"+id+"/admissions", M{"code": ticketsOf(bob).Has(M{"items.0.status": "refunded"}).Str("items.0.code")}).Refused(409, "show_cancelled")
}

func TestRefundsEndBeforeTheShow(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ann, id := s.SignUp("ann").Credit(200), s.Admin.PutOn(M{"refund_hours": 24, "starts_at": s.Now().Add(25 * time.Hour)})
	ann.Book(id, M{"quantity": 2}).Is(201)
	tickets := ticketsOf(ann).Strings("items.#.id")
	ann.OK("POST /tickets/"+tickets[0]+"/refund", nil)
	s.Advance(time.Hour)
	ann.Call("POST /tickets/"+tickets[1]+"/refund", nil).Refused(409, "refund_window_closed")
}

func TestReturnedSeatsGoToTheWaitingList(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	id := s.Admin.PutOn(theatre(3))
	var people []*sitetest.User
	for i := range 4 {
		people = append(people, s.SignUp(fmt.Sprint("person", i)).Credit(1000))
	}
	buyer, pair, single, next := people[0], people[1], people[2], people[3]
	wait := func(u *sitetest.User, quantity int) *sitetest.Answer {
		return u.Call("PUT /shows/"+id+"/wait", M{"tier": "Stalls", "quantity": quantity})
	}
	offered := func(u *sitetest.User) []string { return u.OK("GET /me/waits", nil).Strings("items.0.seat_ids") }
	wait(pair, 2).Refused(409, "still_available")
	order := buyer.Book(id, M{"seat_ids": []string{"S-1-1", "S-1-2", "S-1-3"}}).Is(201).ID()
	wait(pair, 2).Is(204)
	wait(single, 1).Is(204)
	wait(next, 1).Is(204)
	wait(next, 2).Refused(409, "already_waiting")

	buyer.OK("POST /orders/"+order+"/refund", M{"lines": []int{0}})
	require.Equal(t, []string{"S-1-1"}, offered(single), "the first whose wish fits")
	single.OK("GET /me/notices", nil).Has(M{"items.0.kind": "tickets_offered"})
	next.Book(id, M{"tier": "Stalls"}).Refused(409, "sold_out")
	s.Advance(30 * time.Minute)
	s.Eventually("the offer passes on", func() bool { return offered(next) != nil })
	single.Book(id, M{"seat_ids": []string{"S-1-1"}}).Refused(409, "sold_out")
	next.Wish(M{"kind": "tickets", "show_id": id, "tier": "Stalls"}, "wallet").Is(201)
	ticketsOf(next).Has(M{"items.0.seat_id": "S-1-1"})
	next.OK("GET /me/waits", nil).Has(M{"items.#": 0})

	buyer.OK("POST /orders/"+order+"/refund", nil)
	require.Equal(t, []string{"S-1-2", "S-1-3"}, offered(pair))
	pair.OK("DELETE /shows/"+id+"/wait", nil)
	require.Equal(t, "[2,2]", remaining(s, id))
}
