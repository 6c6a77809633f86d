package main

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"time"
)

const voucherPrice = 4750

// flashSale is a site with a venue and its guests. Signing up is slow by design, so each guest claims many times, under
// a limit for each person that is high enough. Every side checks and counts that limit.
type flashSale struct {
	*site
	users []user
	venue string
}

func claimRequests(route string, token func(buyer int) string) func(int) []byte {
	requests := make([][]byte, buyers)
	for i := range requests {
		requests[i] = request(route, token(i), object{"pay_with": "wallet"})
	}
	return cycle(requests)
}

// open issues a voucher, and returns the load that tries for it, until the views show every order.
func (f flashSale) open(stock, attempts int) (voucher string, _ load) {
	voucher = call[created](f.site, "POST /venues/"+f.venue+"/vouchers", f.admin, object{
		"title": "50 元代金券", "price": voucherPrice, "face_value": 5000, "stock": stock, "limit_per_user": 2 * (stock/buyers + 1),
		"ends_at": time.Now().Add(time.Hour),
	}).ID
	claims := claimRequests("POST /api/v1/vouchers/"+voucher+"/claims", func(buyer int) string { return f.users[buyer].Token })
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

func init() {
	races["vouchers"] = func(r *rig) {
		s := r.product()
		f := flashSale{s, s.signUp(buyers, 1e12), call[created](s, "POST /venues", s.admin, object{"name": "老舍茶馆", "lat": 39.9, "lon": 116.39}).ID}
		f.crowd(r)

		claims, ours := scaled(30_000), map[int]result{}
		sellOut := func(round int) result { // once for all the baselines
			if _, run := ours[round]; !run {
				voucher, sale := f.open(claims, claims)
				ours[round] = f.timed("vouchers", round, sale)
				f.checkSoldOut(voucher)
			}
			return ours[round]
		}
		theirs := func(l load) func(int) result {
			return func(round int) result {
				l.request = claimRequests(fmt.Sprintf("POST /vouchers/%d/claims", round), func(buyer int) string { return fmt.Sprint("token", buyer) })
				return l.run()
			}
		}
		const work = "Claims on one voucher"
		for _, client := range []string{"a call for each claim", pipelined} {
			socket := r.redis()
			address := r.baseline("vouchers-redis", socket, r.postgres(vouchersSQL), client)
			r.compare(work, "Redis, Lua, a Stream and PostgreSQL; "+client, 2, sellOut,
				theirs(load{address: address, count: claims, settle: ordersStored(dialRedis(socket))}))
		}
		r.compare(work, "one PostgreSQL transaction", 5, sellOut,
			theirs(load{address: r.baseline("vouchers-postgres", r.postgres(vouchersSQL)), count: scaled(6000)}))
	}
}
