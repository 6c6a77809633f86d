package web

import (
	"github.com/a-h/templ"

	"storyhall/internal/access"
	"storyhall/readapi"
)

// MountOrders serves the checkout, and the pages of what a listener has bought.
func MountOrders(pages *Pages) {
	pages.Link(MainMenu, Link{80, "/me", "library.title", "library", access.Listener})
	pages.Link(MyMenu, Link{10, "/me", "library.title", "", access.Listener})
	pages.Link(MyMenu, Link{50, "/me/orders", "orders.title", "", access.Listener})

	pages.Handle("/checkout", access.Listener, func(p *Page) (templ.Component, error) {
		p.Title = p.T("checkout.title")
		wallet, err := readapi.MyWallet(p.Query, readapi.None{})
		return checkoutPage(p, wallet), err
	})
	pages.Handle("/me", access.Listener, func(p *Page) (templ.Component, error) {
		p.Title = p.T("library.title")
		albums, err := readapi.MyLibrary(p.Query, p.Paging(36))
		return libraryPage(p, albums), err
	})
	pages.Handle("/me/orders", access.Listener, func(p *Page) (templ.Component, error) {
		p.Title = p.T("orders.title")
		orders, err := readapi.MyOrders(p.Query, p.Paging(20))
		return ordersPage(p, orders), err
	})
	pages.Handle("/me/orders/{id}", access.Listener, func(p *Page) (templ.Component, error) {
		p.Title = p.T("order.title")
		order, err := readapi.OrderByID(p.Query, p.ID())
		return orderPage(p, order), err
	})
}
