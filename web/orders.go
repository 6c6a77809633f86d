package web

import (
	"net/url"
	"strconv"

	"github.com/a-h/templ"

	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/store"
	"storyhall/internal/terms"
	"storyhall/projections/catalog"
	"storyhall/readapi"
)

// OrderSlot is where a kind shows what an order of it has delivered, such as tickets. It passes the order's id.
const OrderSlot Slot = "order"

// MountOrders serves the checkout, and the pages of what a listener has bought, holds and was told.
func MountOrders(pages *Pages) {
	pages.Link(MainMenu, Link{80, "/me", "library.title", "library", access.Listener})
	pages.Link(MyMenu, Link{10, "/me", "library.title", "", access.Listener})
	pages.Link(MyMenu, Link{80, "/me/inbox", "inbox.title", "bell", access.Listener})
	pages.Link(MyMenu, Link{50, "/me/orders", "orders.title", "receipt", access.Listener})
	pages.Link(MyMenu, Link{51, "/me/wallet", "wallet.title", "wallet", access.Listener})
	pages.Link(MyMenu, Link{52, "/vip", "vip.title", "", access.Listener})
	pages.Link(HomeMenu, Link{30, "/vip", "vip.title", "crown", access.Anyone})

	pages.Handle("/checkout", access.Listener, show("checkout.title", firstTrack, checkoutPage))
	pages.Handle("/vip", access.Anyone, show("vip.title", paged(100, readapi.Plans), vipPage))
	pages.Handle("/me", access.Listener, show("library.title", paged(36, readapi.MyLibrary), libraryPage))
	pages.Handle("/me/wallet", access.Listener, show("wallet.title", paged(30, readapi.MyStatement), walletPage))
	pages.Handle("/me/orders", access.Listener, show("orders.title", paged(20, readapi.MyOrders), ordersPage))
	pages.Handle("/me/orders/{id}", access.Listener, show("order.title",
		func(p *Page) (readapi.OrderDetail, error) { return readapi.OrderByID(p.Query, p.ID()) }, orderPage))
	pages.Handle("/me/inbox", access.Listener, show("inbox.title", func(p *Page) (readapi.Inbox, error) {
		return readapi.MyNotices(p.Query, readapi.InboxPage{Paging: p.Paging(30), Lang: p.Lang})
	}, inboxPage))

	pages.Section(AlbumActionsSlot, 5, func(p *Page, id string) (templ.Component, error) {
		a, _ := p.AlbumItem(id)
		if standing := a.Standing(p.Query); a.Listed() && a.Access != terms.Free && !standing.Whole && a.Creator.ID != p.Actor.ID {
			return buyButtons(p, a, standing.Member), nil
		}
		return nil, nil
	})
	mountBooks(pages)
}

// firstTrack returns where a bundle starts that the checkout's address names by album and number.
func firstTrack(p *Page) (id string, _ error) {
	if p.Param("kind") != "tracks" || p.Param("track_id") != "" {
		return p.Param("track_id"), nil
	}
	number, _ := strconv.Atoi(p.Param("from")) // with no number, from the start
	members := catalog.TrackList.Range(p.Query, p.Param("of"), store.Range{After: store.Rank(number, ""), Limit: 1})
	if len(members) == 0 {
		return "", album.ErrNoSuchTrack
	}
	return store.ID(members[0]), nil
}

func checkoutURL(kind, field, value string) templ.SafeURL {
	return templ.URL("/checkout?" + url.Values{"kind": {kind}, field: {value}}.Encode())
}

// wordsOr returns the words for a key that another area may have left out, or else a fallback.
func (p *Page) wordsOr(key, fallback string) string {
	if text := p.pages.text; text.Text[key][0]+text.Scripts[key][0] == "" {
		return fallback
	}
	return p.T(key)
}
