package web

import (
	"time"

	"github.com/a-h/templ"

	"storyhall/internal/access"
	"storyhall/internal/settings"
	"storyhall/internal/venue"
	"storyhall/readapi"
)

var saleTones = map[venue.Sale]string{venue.OnSale: "good", venue.Upcoming: "gold", venue.Unreviewed: "gold", venue.Refused: "bad"}

// MountVouchers serves the pages on which vouchers are claimed, shown, issued and redeemed.
// ways returns how one can be paid for in a currency.
func MountVouchers(pages *Pages, ways func(currency string) []string) {
	pages.Link(MyMenu, Link{48, "/me/vouchers", "vouchers.title", "pin", access.Listener})
	pages.Handle("/me/vouchers", access.Listener, show("vouchers.title", paged(20, readapi.MyVouchers), myVouchersPage))
	pages.Handle("/vouchers/{id}", access.Anyone, func(p *Page) (templ.Component, error) {
		v, err := readapi.VoucherByID(p.Query, p.ID())
		p.Title = v.Title
		return voucherPage(p, v, ways(p.Site().Currency)), err
	})
	pages.studioVenuePart("/vouchers", studioVouchers)
	pages.studioVenuePart("/redeem", studioRedeem)

	pages.Section(VenueSlot, 10, func(p *Page, id string) (templ.Component, error) {
		offered, err := readapi.VenueVouchers(p.Query, pageOfEntity(id, readapi.Paging{Limit: 100}))
		return voucherSection(p, p.T("vouchers.title"), offered.Items, false), err
	})
	pages.Section(StudioVenueSlot, 10, func(p *Page, id string) (templ.Component, error) {
		latest, err := readapi.StudioVouchers(p.Query, pageOfEntity(id, readapi.Paging{Limit: 5}))
		return voucherSales(p, id, latest.Items), err
	})
	pages.Section(OrderSlot, 20, func(p *Page, order string) (templ.Component, error) {
		if c, delivered := p.ClaimedVoucher(order); delivered {
			return voucherPass(p, c), nil
		}
		return nil, nil
	})
}

func pageOfEntity(id string, paging readapi.Paging) readapi.PageOf {
	return readapi.PageOf{ByID: readapi.ByID{ID: id}, Paging: paging}
}

// timeAt spells an instant to the minute in a venue's time zone, which it names unless that is the site's.
func (p *Page) timeAt(zone string, t time.Time) string {
	layout := p.T("format.time")
	if zone != p.Site().TimeZone {
		layout += " MST"
	}
	return t.In(settings.Settings{TimeZone: zone}.Zone()).Format(layout)
}

// heldVoucher returns the order of an unused one of a voucher, if that is among the reader's latest.
func (p *Page) heldVoucher(id string) (order string) {
	if p.Actor.ID == "" {
		return ""
	}
	for _, c := range asked(p, readapi.MyVouchers, readapi.Paging{Limit: 10}).Items {
		if c.VoucherID == id && c.Status == "unused" {
			return c.OrderID
		}
	}
	return ""
}
