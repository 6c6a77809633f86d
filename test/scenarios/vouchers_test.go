package scenarios_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/commands/commandstest"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/projections/audit"
	"storyhall/test/sitetest"
)

func teaVoucher(owner *sitetest.User, fields M) (venue, voucher string) {
	venue = owner.OK("POST /venues", M{"name": "Lao She Teahouse", "lat": 39.9, "lon": 116.39}).ID()
	fields["title"], fields["price"], fields["face_value"] = "Tea for two", 800, 1000
	return venue, owner.Call("POST /venues/"+venue+"/vouchers", fields).Is(201).ID()
}

func claimVoucher(u *sitetest.User, voucher, way string, headers ...string) *sitetest.Answer {
	return u.Call("POST /vouchers/"+voucher+"/claims", M{"pay_with": way}, headers...)
}

func TestAFlashSaleSellsItsStockAndNoMore(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	_, voucher := teaVoucher(s.Admin, M{"stock": 3, "starts_at": s.Now().Add(time.Hour), "ends_at": s.Now().Add(2 * time.Hour)})
	var buyers []*sitetest.User
	for i := range 6 {
		buyers = append(buyers, s.SignUp(fmt.Sprint("buyer", i)).Credit(5000))
	}
	claimVoucher(buyers[0], voucher, "wallet").Refused(409, "sale_not_started")
	s.Stranger.OK("GET /vouchers", nil).Has(M{"items.0.id": voucher, "items.0.status": "upcoming"})
	s.Advance(time.Hour)
	require.WithinDuration(t, s.Now(), s.Stranger.OK("GET /vouchers/"+voucher, nil).Get("now").Time(), time.Minute)
	claimVoucher(s.SignUp("poor"), voucher, "wallet").Refused(402, "insufficient_funds")

	var attempts sync.WaitGroup
	for i := range 60 {
		attempts.Go(func() { claimVoucher(buyers[i%len(buyers)], voucher, "wallet") })
	}
	attempts.Wait()
	s.Stranger.OK("GET /vouchers/"+voucher, nil).Has(M{"remaining": 0, "status": "sold_out"})
	s.Restart()
	winners := 0
	for _, buyer := range buyers {
		won := buyer.OK("GET /me/vouchers", nil).Int("items.#")
		require.Equal(t, 5000-800*won, buyer.Balance())
		claimVoucher(buyer, voucher, "wallet").Refused(409, []string{"sold_out", "limit_reached"}[won])
		winners += won
	}
	require.Equal(t, 3, winners)

	s.Admin.Call("PUT /vouchers/"+voucher+"/stock", M{"stock": 2}).Refused(409, "stock_taken")
	s.Admin.OK("PUT /vouchers/"+voucher+"/stock", M{"stock": 4}).Has(M{"status": "on_sale"})
	s.Advance(time.Hour)
	claimVoucher(s.Admin, voucher, "wallet").Refused(409, "sale_ended")
	s.Stranger.OK("GET /vouchers", nil).Has(M{"items.#": 0})
}

func TestAVoucherIsRedeemedOnceOrRefunded(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	owner, ann := s.SignUp("olga", access.Creator), s.SignUp("ann").Credit(5000)
	venue, voucher := teaVoucher(owner, M{"stock": 10, "limit_per_user": 3, "expires_at": s.Now().Add(48 * time.Hour)})
	elsewhere, _ := teaVoucher(owner, M{})
	var orders, codes []string
	for i := range 3 {
		key := []string{"Idempotency-Key", fmt.Sprint(i)}
		orders = append(orders, claimVoucher(ann, voucher, "wallet", key...).Is(201).Has(M{"status": "completed", "total": 800}).ID())
		claimVoucher(ann, voucher, "wallet", key...).Has(M{"id": orders[i]})
		codes = append(codes, ann.OK("GET /me/vouchers", nil).Get(`items.#(order_id=="`+orders[i]+`").code`).Str)
	}
	redeem := func(at, code string) *sitetest.Answer {
		return owner.Call("POST /venues/"+at+"/redemptions", M{"code": code})
	}
	payOut := func() *sitetest.Answer {
		return s.Admin.Call("POST /admin/payouts", M{"user_id": owner.ID, "amount": 560})
	}

	payOut().Refused(409, "above_payable")
	redeem(elsewhere, codes[0]).Refused(404, "no_such_code")
	redeem(venue, codes[0][:11]+"ZZZ-ZZZZ").Refused(404, "no_such_code")
	redeem(venue, strings.NewReplacer("-", " ", "0", "o").Replace(strings.ToLower(codes[0]))).Is(200).Has(M{"order_id": orders[0], "face_value": 1000})
	redeem(venue, codes[0]).Refused(409, "already_redeemed")
	payOut().Is(201)
	owner.OK("GET /venues/"+venue+"/redemptions", nil).Has(M{"items.#": 1, "items.0.status": "redeemed", "items.0.code": ""})
	ann.Call("POST /orders/"+orders[0]+"/refund", nil).Refused(409, "already_redeemed")

	ann.OK("POST /orders/"+orders[1]+"/refund", nil).Has(M{"status": "refunded"})
	redeem(venue, codes[1]).Refused(409, "voucher_refunded")
	owner.OK("GET /studio/venues/"+venue+"/vouchers", nil).Has(M{"items.0.remaining": 8, "items.0.sold": 2, "items.0.redeemed": 1})

	s.Advance(48 * time.Hour)
	redeem(venue, codes[2]).Refused(409, "voucher_expired")
	ann.Await(orders[2], "status", "refunded").Has(M{"refunds.0.reason": "voucher_expired"})
	require.Equal(t, 4200, ann.Balance())

	s.Admin.OK("POST /orders/"+orders[0]+"/refund", nil).Has(M{"status": "refunded"})
	s.Stranger.OK("GET /vouchers/"+voucher, nil).Has(M{"status": "expired", "remaining": 9}) // a used one does not return
	require.Contains(t, string(ann.OK("GET /me/data", nil).Body), codes[0])
}

func TestAnUnpaidClaimReturnsToStock(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t, "--demo")
	_, voucher := teaVoucher(s.Admin, M{"stock": 1})
	ann, bob := s.SignUp("ann"), s.SignUp("bob")
	late := claimVoucher(ann, voucher, "sandbox").Is(201).Has(M{"status": "awaiting_payment"}).ID()
	claimVoucher(bob, voucher, "sandbox").Refused(409, "sold_out")
	ann.OK("GET /me/vouchers", nil).Has(M{"items.#": 0})

	s.Advance(11 * time.Minute)
	ann.Await(late, "status", "cancelled")
	order := claimVoucher(bob, voucher, "sandbox").Is(201).ID()
	ann.OK("POST /sandbox/orders/"+late+"/pay", nil)
	ann.Await(late, "status", "refunded")

	s.Admin.OK("POST /vouchers/"+voucher+"/withdraw", nil).Has(M{"status": "ended"})
	bob.OK("POST /sandbox/orders/"+order+"/pay", nil).Has(M{"status": "completed"})
	bob.OK("GET /me/vouchers", nil).Has(M{"items.0.status": "unused"})
	s.Admin.OK("POST /vouchers/"+voucher+"/withdraw", M{"refund": true}).Has(M{"status": "expired"})
	bob.Await(order, "status", "refunded")
}

func TestVouchersFollowTheirVenue(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ann := s.SignUp("ann").Credit(5000)
	venue, voucher := teaVoucher(s.Admin, M{"limit_per_user": 0})
	issue := func(fields M) *sitetest.Answer {
		fields["price"], fields["face_value"] = 1, 1
		return s.Admin.Call("POST /venues/"+venue+"/vouchers", fields)
	}
	s.Admin.OK("PUT /admin/word-list", M{"words": []string{"miracle"}})
	rejected := issue(M{"title": "Miracle cure"}).Has(M{"status": "rejected"}).ID()
	ann.Call("GET /vouchers/"+rejected, nil).Refused(404, "no_such_voucher")
	claimVoucher(ann, rejected, "wallet").Refused(404, "no_such_voucher")
	issue(M{"title": "Past", "ends_at": s.Now().Add(-time.Hour)}).Refused(422, "invalid")
	issue(M{"title": "Early", "ends_at": s.Now().Add(2 * time.Hour), "expires_at": s.Now().Add(time.Hour)}).Refused(422, "invalid")
	ann.OK("GET /venues/"+venue+"/vouchers", nil).Has(M{"items.#.id": `["` + voucher + `"]`, "items.0.remaining": ""})

	order := claimVoucher(ann, voucher, "wallet").Is(201).ID()
	s.Admin.OK("POST /venues/"+venue+"/close", nil)
	claimVoucher(ann, voucher, "wallet").Refused(409, "sale_ended")
	issue(M{"title": "More"}).Refused(409, "venue_not_listed")
	s.Admin.OK("POST /venues/"+venue+"/reopen", nil)
	claimVoucher(ann, voucher, "wallet").Is(201)

	s.Admin.OK("POST /venues/"+venue+"/takedown", M{"reason": "Fraud"})
	ann.Await(order, "status", "refunded")
	require.Equal(t, 5000, ann.Balance())
	s.Admin.Call("POST /venues/"+venue+"/reopen", nil).Refused(409, "venue_taken_down")
}

func TestTheAuditFindsVouchersThatWereOversoldOrUsedTwice(t *testing.T) {
	on, terms := commandstest.On, events.VoucherTerms{Stock: 1, ExpiresAt: commandstest.Start.Add(time.Hour)}
	s := commandstest.Given(t, on("tea", events.VoucherIssued{VoucherTerms: terms}))
	for _, user := range []string{"ann", "bob"} {
		claim := events.VoucherClaim{Voucher: "tea", User: user}
		s.Given(on(user, events.OrderPlaced{Buyer: user, Offer: events.Offer{Kind: "voucher", Lines: []events.Line{{Item: "tea"}}}}),
			on(user, events.VoucherDelivered{VoucherClaim: claim}), on(user, events.OrderCompleted{}))
	}
	used := events.VoucherRedeemed{VoucherClaim: events.VoucherClaim{Voucher: "tea", User: "ann"}}
	s.Given(on("ann", used), on("ann", used), on("tea", events.VoucherExpired{}))

	report, err := audit.Run(t.Context(), s.Log, s.Now())
	require.NoError(t, err)
	require.Equal(t, []string{
		"order bob is beyond the stock of its voucher, or the limit for one person",
		"the voucher of order ann was redeemed when it was used, refunded or expired",
		"the voucher of order bob has expired unused, and nothing will refund it",
	}, report.Findings)
}

func TestOnlyMoneyThatWasEarnedAtAVenueIsPayable(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	owner, ann := s.SignUp("olga", access.Creator).Credit(800), s.SignUp("ann").Credit(1600)
	venue, voucher := teaVoucher(owner, M{"limit_per_user": 0})
	redeem := func(u *sitetest.User) string {
		return owner.OK("POST /venues/"+venue+"/redemptions", M{"code": u.OK("GET /me/vouchers", nil).Str(`items.#(status=="unused").code`)}).Str("order_id")
	}
	payOut := func(amount int) *sitetest.Answer {
		return s.Admin.Call("POST /admin/payouts", M{"user_id": owner.ID, "amount": amount})
	}

	claimVoucher(owner, voucher, "wallet").Is(201)
	redeem(owner)
	payOut(1).Refused(409, "above_payable") // the owner's credit does not become earnings

	claimVoucher(ann, voucher, "wallet").Is(201)
	claimVoucher(ann, voucher, "wallet").Is(201)
	s.Admin.OK("POST /orders/"+redeem(ann)+"/refund", nil)
	payOut(1).Refused(409, "above_payable") // the other is unused, and can still be refunded
	redeem(ann)
	payOut(560).Is(201)
	output, err := s.Admin.Run("audit")
	require.NoError(t, err, output)
}
