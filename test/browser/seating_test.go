package browser_test

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/skip2/go-qrcode"
	"github.com/stretchr/testify/require"

	"storyhall/test/browsertest"
	"storyhall/test/sitetest"
)

func seatedShow(s *sitetest.Site, rows, seats int) string {
	return s.Admin.PutOn(M{
		"layout": M{"sections": []M{
			{"name": "Stalls", "rows": rows, "seats": seats, "aisles": []int{3, seats - 3}, "first_row": "A"}, {"name": "Circle", "rows": 3, "seats": 10},
		}},
		"tiers": []M{{"name": "Stalls", "price": 18000, "category": "Stalls"}, {"name": "Circle", "price": 8000, "category": "Circle"}},
	})
}

// pressKeys sends real keys to the seat map.
func pressKeys(b *browsertest.Browser, keys string) *browsertest.Browser {
	return b.Until(`document.querySelector("canvas").focus() ?? document.activeElement.matches("canvas")`).Do(chromedp.KeyEvent(keys))
}

func middleOfMap(b *browsertest.Browser) [2]float64 {
	return browsertest.Eval[[2]float64](b, `{ const c = document.querySelector("canvas"); c.scrollIntoView({block: "center"});
		const r = c.getBoundingClientRect(); [r.x + r.width / 2, r.y + r.height / 2] }`)
}

// tapMap clicks the middle of the seat map, with a real pointer.
func tapMap(b *browsertest.Browser) *browsertest.Browser {
	at := middleOfMap(b)
	return b.Do(chromedp.MouseClickXY(at[0], at[1]))
}

func TestChoosingSeatsOnALiveMap(t *testing.T) {
	s := sitetest.Start(t)
	id, rival := seatedShow(s, 8, 15), s.SignUp("rival").Credit(100_000)
	fan := s.SignUp("fan").Credit(100_000)
	rival.Book(id, M{"seat_ids": []string{"Stalls-C-6", "Stalls-C-7", "Stalls-B-9"}}).Is(201)
	b := browsertest.Open(s).LogIn("fan").Go("/shows/" + id).See("Tap to zoom")

	pressKeys(b, kb.Home+kb.Enter).See("Stalls, Row A, Seat 8 · Stalls")
	pressKeys(b, kb.ArrowDown+kb.ArrowRight+kb.Enter).See("Not available")
	pressKeys(b, kb.ArrowLeft)
	tapMap(b).See("Stalls, Row B, Seat 8 ×")
	b.Press("Go through the seats row by row").Click(".row-seats > :nth-child(7)").See("Row A, Seat 7 ×").Shot("seats-phone")
	rival.Book(id, M{"seat_ids": []string{"Stalls-B-8"}}).Is(201)
	b.See("Just taken by somebody else: Stalls, Row B, Seat 8.")
	b.Resize(1200, 900).Scheme("dark").Press("Show the whole hall").Shot("seats-wide")

	b.Press("Buy these seats").See("Checkout").Press("Pay").See("Completed")
	require.ElementsMatch(t, []string{"Stalls-A-7", "Stalls-A-8"}, fan.OK("GET /me/tickets", nil).Strings("items.#.seat_id"))
	pressKeys(b.Go("/language/zh?next=/shows/"+id).See("点按可放大"), kb.Home).See("Stalls A排 9座").Shot("seats-zh")
	b.Go("/shows/" + id + "/checkout?seat=Stalls-A-9").See("A排 9座")
}

func TestAStadiumsMapZoomsToItsSeats(t *testing.T) {
	s := sitetest.Start(t)
	b := browsertest.Open(s).Go("/shows/" + seatedShow(s, 200, 251)).See("Tap to zoom").Shot("stadium")
	s.Eventually("a tap chooses a seat", func() bool {
		return browsertest.Eval[bool](tapMap(b), `document.querySelector("[name=seat]") !== null`)
	})
	b.See("Seat 126 ×").Shot("stadium-near")

	// One finger drags the map by a hundred pixels, and two pinch it until its seats are too small to tap.
	touch := func(kind input.DispatchTouchEventType, offsets ...float64) {
		at, fingers := middleOfMap(b), []*input.TouchPoint{}
		for _, offset := range offsets {
			fingers = append(fingers, &input.TouchPoint{X: at[0] + offset, Y: at[1]})
		}
		_, err := chromedp.Call(b.Ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: fingers})
		require.NoError(t, err)
	}
	gesture := func(from, to []float64) {
		touch("touchStart", from...)
		touch("touchMove", to...)
		touch("touchEnd")
	}
	chosen := `document.querySelectorAll("[name=seat]").length`
	gesture([]float64{100}, []float64{0})
	gesture([]float64{0}, []float64{0})
	b.Until(chosen + ` === 2`)
	gesture([]float64{-100, 100}, []float64{-15, 15})
	gesture([]float64{0}, []float64{0})
	require.Equal(t, 2, browsertest.Eval[int](b, chosen))
}

func TestMakingAPlanAndBlockingSeats(t *testing.T) {
	s := sitetest.Start(t)
	id := s.Admin.PutOn(nil)
	s.Admin.OK("POST /shows/"+id+"/unpublish", nil)
	b := browsertest.Open(s).LogIn("admin").Resize(1200, 900).Go("/studio/shows/" + id + "/plan")
	choose := func(text string) {
		browsertest.Eval[bool](b, fmt.Sprintf(`{ const list = new DataTransfer(), input = document.querySelector("[type=file]");
			list.items.add(new File([%q], "plan.json")); input.files = list.files; input.dispatchEvent(new Event("change")) }`, text))
	}
	choose("row,seat")
	b.See("not JSON")
	choose(`{"zones":[{"rows":[{"row_number":"1","seats":[{"seat_number":"1","category":"Box","position":{"x":0,"y":0}}]}]}]}`)
	b.See("Box (1)")
	if theatre, err := os.ReadFile(filepath.Join(os.Getenv("STORYHALL_SAMPLES"), "seatmaps", "theatre-teater-besar-jakarta.json")); err == nil {
		choose(string(theatre))
		b.See("1132 seats").Shot("plan-import")
	}

	b.Fill("section", "Stalls").Fill("aisles", "20").See("not between two")
	b.Fill("aisles", "4，12").See("160 seats").Press("Add a section").See("320 seats").Shot("plan-maker").Press("Use this plan").See("Replace the plan")
	b.Press("Go through the seats row by row").Press("Whole row").See("16 chosen").Press("Block").Until(`document.querySelector(".row-seats [data-state=blocked]")`)
	pressKeys(b, kb.Home+kb.ArrowUp+kb.Enter).See("1 chosen").Press("Unblock").Until(`document.querySelectorAll(".row-seats [data-state=blocked]").length === 15`)
	b.Resize(390, 844).Press("Show the whole hall").Shot("plan-blocks")
}

func TestWaitingForMyTurn(t *testing.T) {
	s := sitetest.Start(t)
	id := seatedShow(s, 4, 10)
	b := browsertest.Open(s).LogIn("admin").Go("/studio/shows/"+id).Fill("per_minute", "1").Press("Turn on").See("Joined in all")
	first := s.SignUp("first").Credit(100_000)
	first.OK("PUT /shows/"+id+"/waiting-room/me", nil)
	first.Book(id, M{"tier": "Stalls", "quantity": 2}).Is(201)
	b.Until(`document.querySelector("[data-figure='total.sold']").textContent === "2"`).Shot("figures")

	b.Go("/shows/" + id).Shot("room-outside")
	s.SignUp("second").OK("PUT /shows/"+id+"/waiting-room/me", nil)
	b.Press("Join the waiting room").See("ahead of you").Shot("room-waiting")
	require.False(t, browsertest.Eval[bool](b, `[...document.querySelectorAll("canvas, .tier-count")].some((e) => e.checkVisibility())`))
	s.Advance(2 * time.Minute)
	b.See("It is your turn").See("Tap to zoom")
}

func TestJoiningBeforeTheSale(t *testing.T) {
	s := sitetest.Start(t)
	id := s.Admin.PutOn(M{"sale_starts_at": s.Now().Add(time.Hour)})
	s.Admin.OK("PUT /shows/"+id+"/waiting-room", M{"per_minute": 1})
	b := browsertest.Open(s).Go("/shows/" + id).See("Log in to join")
	b.LogIn("admin").Go("/shows/" + id).Press("Join the waiting room").See("Your place will be drawn").See("59:").Shot("room-early")
	require.NotContains(t, browsertest.Eval[string](b, "document.body.innerText"), "ahead of you")
}

// filmOf writes a video, for Chromium's fake camera, that shows a QR code.
func filmOf(t *testing.T, text string) string {
	const width, height = 640, 480
	code, err := qrcode.New(text, qrcode.Medium)
	require.NoError(t, err)
	frame := image.NewGray(image.Rect(0, 0, width, height))
	draw.Draw(frame, image.Rect(170, 90, 470, 390), code.Image(300), image.Point{}, draw.Src)
	film := fmt.Appendf(nil, "YUV4MPEG2 W%d H%d F10:1 Ip A1:1 C420jpeg\nFRAME\n%s%s", width, height, frame.Pix, bytes.Repeat([]byte{128}, width*height/2))
	path := filepath.Join(t.TempDir(), "ticket.y4m")
	require.NoError(t, os.WriteFile(path, film, 0o600))
	return path
}

func TestADoorScansLooksUpAndIsRevoked(t *testing.T) {
	s := sitetest.Start(t)
	id, fan := seatedShow(s, 4, 10), s.SignUp("marguerite").Credit(100_000)
	fan.Book(id, M{"tier": "Stalls", "quantity": 3}).Is(201)
	codes := fan.OK("GET /me/tickets", nil).Strings("items.#.code")
	b := browsertest.Open(s, chromedp.Flag("use-fake-ui-for-media-stream", true), chromedp.Flag("use-fake-device-for-media-stream", true),
		chromedp.Flag("use-file-for-fake-video-capture", filmOf(t, codes[0])))
	b.LogIn("admin").Go("/studio/shows/"+id+"/door").Fill("name", "North gate").Press("Make a link").See("Open the scanner").Shot("doors")
	link := s.Admin.OK("GET /shows/"+id+"/doors", nil)
	b.Click(".dropdown summary").Press("Log out").See("Log in")

	b.Go("/door/" + link.Str("items.0.token")).Press("Scan with the camera").See("✓ Admitted").See("marguerite").Shot("door-scanned").Press("Stop the camera").See("Scan with the camera")
	b.Fill("guest", codes[0]).Press("Check").See("Already admitted").See("· North gate")
	b.Fill("guest", "Margu").Press("Check").See("Admit").Shot("door-again").Press("Admit").See("✓ Admitted")
	s.Admin.OK("GET /shows/"+id+"/figures", nil).Has(M{"total.admitted": 2})

	s.Admin.OK("DELETE /shows/"+id+"/doors/"+link.Str("items.0.id"), nil)
	b.Fill("guest", codes[2]).Press("Check").See("does not work any more")
}
