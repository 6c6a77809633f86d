package orders

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/httpapi"
	"storyhall/internal/order"
	"storyhall/internal/payment"
	"storyhall/internal/problem"
	"storyhall/internal/store"
)

// ErrCannotPayThatWay refuses a way to pay that the site, or the kind of thing, does not take.
var ErrCannotPayThatWay = problem.New(http.StatusUnprocessableEntity, "cannot_pay_that_way", "That can't be paid for in that way.")

// Shop is the checkout as this node's flags set it up.
type Shop struct {
	OrderTimeout, HoldTimeout time.Duration
	Providers                 payment.Providers
	Sandbox                   bool
	// URL is where providers send buyers back, unless the site's settings name a public one.
	URL string
	// WeChatApps are the apps under which WeChat Pay takes payments, for the scenes that need the buyer's openid.
	WeChatApps map[string]string
}

var rules = store.NewDocs[events.ShopConfigured](commands.Schema, "shop-rules")

func init() {
	commands.Fold(func(s *commands.State, _ *events.Event, d events.ShopConfigured) { rules.Put(s, events.Site, d) })
}

// Rules returns the site's rules about money.
func Rules(tx *commands.Tx) events.ShopConfigured {
	if made, found := rules.Find(tx, events.Site); found {
		return made
	}
	return order.DefaultRules
}

// Configure replaces them.
func Configure(tx *commands.Tx, c events.ShopConfigured) error {
	tx.Emit(events.Site, c)
	return nil
}

// Ways returns the ways in which a kind can be paid for in a currency.
func (s Shop) Ways(kind, currency string) []string {
	all := slices.Concat([]string{order.ByWallet}, slices.Sorted(maps.Keys(s.Providers)), []string{order.BySandbox})
	return slices.DeleteFunc(all, func(way string) bool { return !s.takes(kinds[kind], way, currency) })
}

func (s Shop) takes(kind *Kind, way, currency string) bool {
	switch {
	case way == order.ByWallet:
		return !kind.ProviderOnly
	case kind.WalletOnly:
		return false
	case way == order.BySandbox:
		return s.Sandbox
	}
	return s.Providers[way] != nil && s.Providers[way].Takes(currency)
}

// Paying is how a buyer asks to pay. Embed it in a command that places an order.
type Paying struct {
	PayWith string `json:"pay_with" enum:"wallet,wechat,stripe,sandbox"`
	Scene   string `json:"scene,omitempty" enum:"jsapi,mini,h5,native" doc:"For WeChat Pay. A mini-program says mini; by default the User-Agent decides"`
}

// Method is Paying with what the request shows of the payer.
type Method struct {
	With  string
	Payer events.Payer
}

// Method reads the request, outside the writer.
func (p Paying) Method(r *commands.Request) (m Method) {
	if m.With = p.PayWith; m.With != payment.WeChat {
		return m
	}
	switch browser := r.HTTP.UserAgent(); {
	case p.Scene != "":
		m.Payer.Scene = p.Scene
	case strings.Contains(browser, "MicroMessenger"):
		m.Payer.Scene = payment.JSAPI
	case strings.Contains(browser, "Mobile"):
		m.Payer.Scene = payment.H5
	default:
		m.Payer.Scene = payment.Native
	}
	if m.Payer.Scene == payment.H5 {
		m.Payer.IP = httpapi.Address(r.HTTP).String()
	}
	return m
}
