package scenarios_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/internal/access"
	"storyhall/internal/seating"
	"storyhall/test/sitetest"
)

func seatsIn(t *testing.T, a *sitetest.Answer, field string) (seats []int) {
	bits, err := base64.StdEncoding.DecodeString(a.Str(field))
	require.NoError(t, err)
	for seat := range 8 * len(bits) {
		if seating.Bits(bits).Has(seat) {
			seats = append(seats, seat)
		}
	}
	return seats
}

func TestAvailabilityShowsEachSaleAtOnce(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	owner, fan := s.SignUp("owner", access.Creator), s.SignUp("fan").Credit(1000)
	layout := M{"sections": []M{{"name": "Box", "rows": 1, "seats": 2}, {"name": "Stand", "rows": 500, "seats": 100}}}
	id := owner.PutOn(M{"layout": layout, "tiers": []M{{"name": "Seat", "price": 100, "category": "Stand"}}})
	route := "GET /shows/" + id + "/availability"
	s.Stranger.OK("GET /shows/"+id+"/plan", nil).Has(M{"rows.#": 501, "rows.1.prefix": "Stand-1-"})

	first := s.Stranger.OK(route, nil)
	require.Less(t, len(first.Body), 9000)
	require.Equal(t, []int{0, 1}, seatsIn(t, first, "taken"), "the box has no tier")
	s.Stranger.Call(route, nil, "If-None-Match", first.Header.Get("Etag")).Is(304)

	owner.OK("POST /shows/"+id+"/block", M{"seat_ids": []string{"Stand-500-100"}})
	for n := range 3 {
		fan.Book(id, M{"seat_ids": []string{fmt.Sprint("Stand-1-", n+1)}}).Is(201)
		var watchers sync.WaitGroup
		seen := make([]*sitetest.Answer, 8)
		for i := range seen {
			watchers.Go(func() { seen[i] = s.Stranger.Call(route, nil) })
		}
		watchers.Wait()
		for _, a := range seen {
			require.Equal(t, append([]int{0, 1, 2, 3, 4}[:3+n], 50_001), seatsIn(t, a.Has(M{"remaining.0": 49_998 - n}), "taken"))
		}
	}
	blocked := owner.OK("GET /shows/"+id+"/blocked", nil)
	require.Equal(t, [][]int{{50_001}, {2, 3, 4}}, [][]int{seatsIn(t, blocked, "blocked"), seatsIn(t, blocked, "sold")})
	owner.OK("GET /shows/"+id+"/figures", nil).Has(M{"total.sold": 3, "tiers.0.blocked": 1, "total.remaining": 49_996})

	owner.OK("POST /shows/"+id+"/unpublish", nil)
	owner.OK(route, nil)
	s.Stranger.Call(route, nil).Refused(404, "no_such_show")
	s.Stranger.Call("GET /shows/"+id+"/plan", nil).Refused(404, "no_such_show")
	s.Stranger.Call("GET /shows/"+owner.PutOn(nil)+"/plan", nil).Refused(404, "no_seating_plan")
}

func TestPreviewsOfPlans(t *testing.T) {
	t.Parallel()
	admin := sitetest.Start(t).Admin
	admin.OK("POST /layout-previews", M{"sections": []M{{"name": "A", "rows": 2, "seats": 4, "aisles": []int{2}}}}).Has(M{"rows.1.gaps": "[2]"})
	seat := M{"seat_guid": "a", "seat_number": "1", "category": "A", "position": M{"x": 1, "y": 2}}
	admin.OK("POST /plan-previews", M{"zones": []M{{"rows": []M{{"row_number": "1", "seats": []M{seat, seat}}}}}}).Has(M{"rows.0.ids": `["a","a~2"]`})
	admin.Call("POST /plan-previews", M{"rows": 3}).Refused(422, "invalid_seating_plan")
}

func TestAWaitingRoomLetsBuyersInAtItsRate(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	id := s.Admin.PutOn(M{"sale_starts_at": s.Now().Add(time.Hour)})
	room := "/shows/" + id + "/waiting-room"
	var fans []*sitetest.User
	for i := range 4 {
		fans = append(fans, s.SignUp(fmt.Sprint("fan", i)).Credit(1000))
	}
	late, wish := fans[3], M{"kind": "tickets", "show_id": id}
	statuses := func() (all []string) {
		for _, fan := range fans {
			all = append(all, fan.OK("GET "+room+"/me", nil).Str("status"))
		}
		return all
	}
	late.OK("PUT "+room+"/me", nil).Has(M{"status": "open"})
	s.Admin.OK("PUT "+room, M{"per_minute": 1})
	for _, fan := range slices.Repeat(fans[:3], 2) {
		fan.OK("PUT "+room+"/me", nil).Has(M{"status": "early", "ahead": 0})
	}
	s.Admin.OK("GET /shows/"+id+"/figures", nil).Has(M{"waiting_room.joined": 3, "waiting_room.waiting": 3})

	s.Advance(s.Admin.OK("GET /shows/"+id, nil).Get("sale_starts_at").Time().Sub(s.Now()))
	late.Book(id, nil).Refused(409, "waiting_room")
	late.OK("PUT "+room+"/me", nil).Has(M{"status": "waiting", "ahead": 2})
	late.Call("POST /quotes", wish).Refused(409, "waiting_room")
	late.Call("PUT /shows/"+id+"/wait", M{"quantity": 1}).Refused(409, "waiting_room")
	late.OK("GET /me/data", nil).Has(M{"waiting_rooms.0.show_id": id, "waiting_rooms.0.status": "waiting"})
	drawn := statuses()
	require.ElementsMatch(t, []string{"admitted", "waiting", "waiting", "waiting"}, drawn)

	s.Restart()
	require.Equal(t, drawn, statuses())
	fans[slices.Index(drawn, "admitted")].Book(id, nil).Is(201)
	fans[slices.Index(drawn, "waiting")].Book(id, nil).Refused(409, "waiting_room")
	s.Advance(2 * time.Minute)
	require.Equal(t, []string{"admitted", "admitted", "admitted", "waiting"}, statuses())
	s.Advance(time.Minute)
	late.Wish(wish, "wallet").Is(201)

	s.Admin.OK("DELETE "+room, nil)
	other := s.SignUp("other").Credit(1000)
	quote := other.OK("POST /quotes", wish).Str("quote")
	s.Admin.OK("PUT "+room, M{"per_minute": 1})
	other.Order(quote).Refused(409, "waiting_room")
	other.OK("PUT "+room+"/me", nil).Has(M{"status": "admitted"})
	other.Order(quote).Is(201)
}

func TestMembersWaitForTheirEarlierSale(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	id := s.Admin.PutOn(M{"vip_sale_starts_at": s.Now().Add(time.Hour), "sale_starts_at": s.Now().Add(3 * time.Hour)})
	room, fan := "/shows/"+id+"/waiting-room", s.SignUp("fan").Credit(1000)
	s.Admin.OK("PUT "+room, M{"per_minute": 10})
	fan.OK("PUT "+room+"/me", nil).Has(M{"member": false})
	fan.Wish(M{"kind": "vip", "plan_id": s.Admin.OK("POST /vip-plans", M{"name": "Month", "months": 1, "price": 100}).ID()}, "wallet").Is(201)
	s.Advance(time.Hour)
	fan.Book(id, nil).Refused(409, "waiting_room")
	fan.OK("PUT "+room+"/me", nil).Has(M{"member": true, "status": "admitted"})
	fan.Book(id, nil).Is(201)
}

func TestADoorAdmitsOnceAndLearnsLittle(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	owner, fan := s.SignUp("owner", access.Creator), s.SignUp("fan").Credit(1000)
	id, other := owner.PutOn(M{"real_names": true}), owner.PutOn(nil)
	var holders []string
	for i, name := range []string{"Zoë O'Brien", "張三", "=Mal+1"} {
		holders = append(holders, fan.OK("POST /me/holders", M{"name": name, "id_kind": "passport", "id_number": fmt.Sprint("E1234567", i)}).ID())
	}
	fan.Book(other, nil).Is(201)
	elsewhere := fan.OK("GET /me/tickets", nil).Str("items.0.code")
	fan.Book(id, M{"quantity": 2, "holder_ids": holders[:2]}).Is(201)
	code := fan.OK("GET /me/tickets", nil).Str("items.0.code")
	made := owner.OK("POST /shows/"+id+"/doors", M{"name": "North"})
	north, south := "/doors/"+made.Str("token"), "/doors/"+owner.OK("POST /shows/"+id+"/doors", M{"name": "South"}).Str("token")
	search := func(text string) *sitetest.Answer { return s.Stranger.OK("POST "+south+"/searches", M{"text": text}) }

	found := search(" obrien  ZOE").Has(M{"items.#": 1, "items.0.status": "valid", "items.0.id_number": "*****5670"})
	require.NotContains(t, string(found.Body), code)
	s.Stranger.Call("POST "+south+"/searches", M{"text": "z"}).Refused(422, "invalid")
	search(elsewhere).Has(M{"items.#": 0, "is_code": true})
	s.Stranger.Call("POST "+north+"/admissions", M{"code": elsewhere}).Refused(409, "wrong_show")
	s.Stranger.Call("POST "+north+"/admissions", M{"code": found.Str("items.0.id") + "-guess"}).Refused(404, "no_such_ticket")
	first := s.Stranger.OK("POST "+north+"/admissions", M{"code": code}).Get("admitted_at").Time()
	s.Stranger.Call("POST "+south+"/admissions", M{"code": code}).Refused(409, "already_admitted")
	require.WithinDuration(t, first, search(code).Has(M{"items.0.admitted_by": "North"}).Get("items.0.admitted_at").Time(), time.Second)
	s.Stranger.OK("POST "+south+"/admissions", M{"ticket_id": search("张").Str("items.0.id")})

	fan.Book(id, M{"holder_ids": holders[2:]}).Is(201)
	search("mal").Has(M{"items.#": 1})
	s.Stranger.Call("POST "+north+"/frames", bytes.NewReader([]byte("no picture"))).Refused(422, "unreadable_image")
	owner.OK("GET /shows/"+id+"/figures", nil).Has(M{"total.admitted": 2, "total.sold": 3})
	sheet := string(owner.OK("GET /shows/"+id+"/attendees.csv", nil).Body)
	require.Contains(t, sheet, "Zoë O'Brien,passport,*****5670,Floor,,,,admitted,")
	require.Contains(t, sheet, "'=Mal+1")
	require.NotContains(t, sheet, code)
	fan.OK("POST /tickets/"+search("mal").Str("items.0.id")+"/refund", nil)
	search("mal").Has(M{"items.#": 0})
	require.NotContains(t, string(owner.OK("GET /shows/"+id+"/attendees.csv", nil).Body), "Mal+1")

	owner.Call("DELETE /shows/"+other+"/doors/"+made.ID(), nil).Refused(404, "no_such_door")
	owner.OK("DELETE /shows/"+id+"/doors/"+made.ID(), nil)
	owner.OK("GET /shows/"+id+"/doors", nil).Has(M{"items.#.name": `["South"]`})
	for _, door := range []string{north, "/doors/" + made.ID(), south[:len(south)-1]} {
		s.Stranger.Call("GET "+door, nil).Refused(404, "no_such_door")
		s.Stranger.Call("POST "+door+"/admissions", M{"code": code}).Refused(404, "no_such_door")
		s.Stranger.Call("POST "+door+"/searches", M{"text": "zoe"}).Refused(404, "no_such_door")
		s.Stranger.Call("POST "+door+"/frames", nil).Refused(404, "no_such_door")
	}
	s.Advance(12 * 24 * time.Hour)
	s.Stranger.Call("GET "+south, nil).Refused(404, "no_such_door")
}

func TestAnErasedGuestLeavesTheDoorAndTheList(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	id, fan := s.Admin.PutOn(nil), s.SignUp("marguerite").Credit(100)
	fan.Book(id, nil).Is(201)
	door := "/doors/" + s.Admin.OK("POST /shows/"+id+"/doors", M{"name": "Door"}).Str("token")
	s.Stranger.OK("POST "+door+"/admissions", M{"ticket_id": s.Stranger.OK("POST "+door+"/searches", M{"text": "margu"}).Str("items.0.id")})
	s.Advance(10*24*time.Hour + 3*time.Hour)
	s.Eventually("the show has happened", func() bool { return s.Stranger.Call("GET /shows/"+id, nil).Get("happened").Bool() })
	s.LogIn("marguerite").OK("DELETE /me", M{"password": sitetest.Password})
	s.Stranger.OK("POST "+door+"/searches", M{"text": "margu"}).Has(M{"items.#": 0})
	require.NotContains(t, string(s.LogIn("admin").OK("GET /shows/"+id+"/attendees.csv", nil).Body), "margu")
}
