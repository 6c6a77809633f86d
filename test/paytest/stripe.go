package paytest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/stripe/stripe-go/v85/webhook"
)

// The mock's secrets.
const (
	StripeKey    = "sk_test_storyhall"
	StripeSecret = "whsec_storyhall"
)

// Stripe is Stripe Checkout. The ids of a payment's session and intent are ours after cs_ and pi_.
type Stripe struct {
	sync.Mutex
	Sessions map[string]Object
	Refunds  map[string]*Refund
	// LoseAnswers is how many of the next POSTs take effect and answer 500. The mock keeps no idempotency key.
	LoseAnswers int
	// RefundState is what a new refund is: succeeded by default.
	RefundState string

	t   testing.TB
	url string
}

// StartStripe runs the mock until the test ends.
func StartStripe(t testing.TB) *Stripe {
	m := &Stripe{Sessions: map[string]Object{}, Refunds: map[string]*Refund{}, RefundState: "succeeded", t: t}
	server := httptest.NewServer(http.HandlerFunc(m.serve))
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// Flags returns the flags that connect a site to the mock.
func (m *Stripe) Flags() []string {
	return []string{"--stripe-url", m.url, "--stripe-key", StripeKey, "--stripe-webhook-secret", StripeSecret}
}

// With runs f with the mock locked.
func (m *Stripe) With(f func()) {
	m.Lock()
	defer m.Unlock()
	f()
}

func (m *Stripe) serve(w http.ResponseWriter, r *http.Request) {
	m.Lock()
	defer m.Unlock()
	status, answer := http.StatusUnauthorized, Object(nil)
	if r.Header.Get("Authorization") == "Bearer "+StripeKey {
		if status, answer = http.StatusOK, m.answer(r); answer == nil {
			status = http.StatusBadRequest
		} else if r.Method == http.MethodPost && m.LoseAnswers > 0 {
			status, m.LoseAnswers = http.StatusInternalServerError, m.LoseAnswers-1
		}
	}
	if w.WriteHeader(status); status != http.StatusOK {
		answer = Object{"error": Object{"type": "invalid_request_error", "message": "About " + StripeKey}}
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func (m *Stripe) answer(r *http.Request) Object {
	path := strings.Split(strings.Replace(r.URL.Path, "/checkout", "", 1)+"//", "/")
	payment := path[3][min(3, len(path[3])):]
	switch kind, session := path[2], m.Sessions[payment]; {
	case kind == "refunds":
		return m.refunds(r, path[3])
	case kind == "sessions" && payment == "":
		return m.create(r)
	case session == nil:
	case kind == "payment_intents":
		return Object{"id": path[3], "amount": session["amount_total"], "currency": session["currency"], "metadata": session["intent_metadata"]}
	case path[4] != "expire":
		return session
	case session["status"] == "open":
		session["status"] = "expired"
		return session
	}
	return nil
}

func number(r *http.Request, name string) int64 {
	n, _ := strconv.ParseInt(r.FormValue(name), 10, 64) // none is 0, which is refused
	return n
}

func (m *Stripe) create(r *http.Request) Object {
	payment, life := r.FormValue("client_reference_id"), time.Until(time.Unix(number(r, "expires_at"), 0))
	if r.FormValue("mode") != "payment" || r.FormValue("success_url") == "" || life < 30*time.Minute || life > 24*time.Hour {
		return nil
	}
	if m.Sessions[payment] == nil {
		m.Sessions[payment] = Object{
			"id": "cs_" + payment, "url": m.url + "/c/pay/cs_" + payment, "client_reference_id": payment, "status": "open", "payment_status": "unpaid",
			"amount_total": number(r, "line_items[0][price_data][unit_amount]"), "currency": r.FormValue("line_items[0][price_data][currency]"),
			"intent_metadata": Object{"storyhall_payment": r.FormValue("payment_intent_data[metadata][storyhall_payment]")},
		}
	}
	return m.Sessions[payment]
}

func (m *Stripe) refunds(r *http.Request, id string) Object {
	payment := strings.TrimPrefix(r.FormValue("payment_intent"), "pi_")
	if r.Method == http.MethodPost {
		if refunded(m.Refunds, payment)+number(r, "amount") > m.Sessions[payment]["amount_total"].(int64) {
			return nil
		}
		id = "re_" + strconv.Itoa(len(m.Refunds)+1)
		m.Refunds[id] = &Refund{payment, m.RefundState, r.FormValue("metadata[storyhall_refund]"), number(r, "amount")}
	}
	list := []Object{}
	for name, refund := range m.Refunds {
		object := Object{"id": name, "status": refund.State, "amount": refund.Amount, "payment_intent": "pi_" + refund.Payment, "metadata": Object{"storyhall_refund": refund.Key}}
		if name == id {
			return object
		} else if refund.Payment == payment {
			list = append(list, object)
		}
	}
	return Object{"object": "list", "data": list}
}

// Complete has the buyer finish at Stripe, with "paid" or, if their bank takes its time, "unpaid". It tells nobody.
func (m *Stripe) Complete(payment, status string) (session Object) {
	m.With(func() {
		session = m.Sessions[payment]
		session["status"], session["payment_status"], session["payment_intent"] = "complete", status, "pi_"+payment
	})
	return session
}

// Notify sends a site an event, signed with a secret or else the right one, and returns the status of the answer.
func (m *Stripe) Notify(site, kind string, object Object, secret string) int {
	m.Lock()
	body, err := json.Marshal(Object{"object": "event", "api_version": "2026-03-25.dahlia", "type": kind, "data": Object{"object": object}})
	m.Unlock()
	require.NoError(m.t, err)
	signed := webhook.GenerateTestSignedPayload(&webhook.UnsignedPayload{Payload: body, Secret: cmp.Or(secret, StripeSecret)})
	return notify(m.t, site, "stripe", http.Header{"Stripe-Signature": {signed.Header}}, body)
}
