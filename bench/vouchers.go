package main

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"time"
)

const (
	voucherPrice = 4750
	mostGuests   = 30_000 // whom the baselines know
)

// flashSale is a site with a venue and its guests. With fewer guests than stock, the limit for each person is raised.
type flashSale struct {
	*site
	users []user
	venue string
}

func claimRequests(route string, buyers int, token func(buyer int) string) func(int) []byte {
	requests := make([][]byte, buyers)
	for i := range requests {
		requests[i] = request(route, token(i), object{"pay_with": "wallet"})
	}
	return cycle(requests)
}

// open issues a voucher, and returns the load that tries for it, until the views show every order.
func (f flashSale) open(stock, attempts int) (voucher string, _ load) {
	voucher = call[created](f.site, "POST /venues/"+f.venue+"/vouchers", f.admin, object{
		"title": "50 元代金券", "price": voucherPrice, "face_value": 5000, "stock": stock, "limit_per_user": (stock-1)/len(f.users) + 1,
		"ends_at": time.Now().Add(time.Hour),
	}).ID
	claims := claimRequests("POST /api/v1/vouchers/"+voucher+"/claims", len(f.users), func(buyer int) string { return f.users[buyer].Token })
	return voucher, load{address: f.address, count: attempts, request: claims, settle: f.caughtUp}
}

func (f flashSale) checkSoldOut(voucher string) {
	if left := call[struct{ Remaining int }](f.site, "GET /vouchers/"+voucher, f.admin, nil).Remaining; left != 0 {
		panic(fmt.Sprint(left, " vouchers are left"))
	}
}

// logLength audits the site, and returns how many events it has.
func (f flashSale) logLength() int {
	report := call[struct {
		Events   int
		Findings []string
	}](f.site, "GET /admin/audit", f.admin, nil)
	if len(report.Findings) > 0 {
		panic(fmt.Sprint(report.Findings))
	}
	return report.Events
}

// crowd has far more attempts than stock, and compares the log's growth with that of a sale that nobody loses.
func (f flashSale) crowd(r *rig) {
	const stock = 1000
	var sold atomic.Int64
	sell := func(attempts int) (_ result, growth int) {
		voucher, sale := f.open(stock, attempts)
		defer f.checkSoldOut(voucher)
		sold.Store(0)
		sale.answered = func(_, status int, body []byte) {
			if status == http.StatusCreated {
				sold.Add(1)
			} else if status != http.StatusConflict {
				panic(string(body))
			}
		}
		before := f.logLength()
		return sale.run(), f.logLength() - before
	}
	_, winners := sell(stock)
	attempts := max(2*stock, scaled(100_000))
	speed, growth := sell(attempts)
	r.note(fmt.Sprintf("%d attempts on a stock of %d", attempts, stock),
		fmt.Sprintf("%d sold, at %.0f attempts/s; the losers added %d events to the winners' %d", sold.Load(), speed.perSecond, growth-winners, winners),
		"1000 sold; 0 events")
	if sold.Load() != stock {
		panic(fmt.Sprint(sold.Load(), " were sold"))
	}
}

// guests returns a site on which so many people have money to spend.
func (r *rig) guests(count int) (*site, []user) {
	s, users := r.crowd(count)
	s.credit(users, 1e12)
	return s, users
}

func newFlashSale(s *site, users []user) flashSale {
	return flashSale{s, users, call[created](s, "POST /venues", s.admin, object{"name": "老舍茶馆", "lat": 39.9, "lon": 116.39}).ID}
}

// sellOut returns what times a round of so many claims. Each round runs once, for all the baselines.
func (f flashSale) sellOut(claims int) func(round int) result {
	done := map[int]result{}
	return func(round int) result {
		if _, run := done[round]; !run {
			voucher, sale := f.open(claims, claims)
			done[round] = f.timed("vouchers", round, sale)
			f.checkSoldOut(voucher)
		}
		return done[round]
	}
}

// claimsBy returns what times a round against a baseline.
func (l load) claimsBy(buyers int) func(round int) result {
	return func(round int) result {
		l.request = claimRequests(fmt.Sprintf("POST /vouchers/%d/claims", round), buyers, func(buyer int) string { return fmt.Sprint("token", buyer) })
		return l.run()
	}
}

func init() {
	races["vouchers"] = func(r *rig) {
		claims := max(2000, min(mostGuests, scaled(mostGuests)))
		f := newFlashSale(r.guests(claims))
		f.crowd(r)
		usual := func(client string) func(int) result {
			socket := r.redis()
			address := r.baseline("vouchers-redis", socket, r.postgres(vouchersSQL), client)
			return load{address: address, count: claims, settle: ordersStored(dialRedis(socket))}.claimsBy(claims)
		}
		const work = "Claims on one voucher"
		ours := f.sellOut(claims)
		r.compare(work, usualDesign, 2, ours, usual(""))
		r.compare(work, usualDesign+", "+pipelined, 2, ours, usual(pipelined))
		r.compare(work, "one PostgreSQL transaction", 5, ours,
			load{address: r.baseline("vouchers-postgres", r.postgres(vouchersSQL)), count: claims / 5}.claimsBy(claims))
	}
}
