// Package demo fills a new demo site with samples, through its API as its users would. Each area has a file.
package demo

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"storyhall/internal/access"
	"storyhall/internal/client"
	"storyhall/internal/settings"
)

type object = map[string]any

// A scene adds one area's samples. Scenes play in order.
type scene struct {
	order int
	play  func(*stage)
}

var scenes []scene

func add(order int, play func(*stage)) { scenes = append(scenes, scene{order, play}) }

// stage is the site while it is being filled. After a call has failed, the others do nothing.
type stage struct {
	ctx    context.Context
	server string
	err    error

	admin, creator, listener person
	albums                   []album
}

type person struct {
	ID    string `json:"user_id"`
	Token string `json:"token"`
}

// Fill adds the samples to the site at server, whose user admin has that password.
func Fill(ctx context.Context, server, adminPassword string) error {
	s := &stage{ctx: ctx, server: server}
	s.admin = s.logIn("admin", adminPassword)
	s.creator, s.listener = s.signUp("creator", access.Creator), s.signUp("listener")
	s.call(s.admin, "PUT /admin/trusted/"+s.creator.ID, nil, nil)
	s.signUp("moderator", access.Moderator)
	s.call(s.admin, "POST /admin/wallet-credits", object{"user_id": s.listener.ID, "amount": 200_00, "reason": "Demo money"}, nil)
	for _, scene := range slices.SortedStableFunc(slices.Values(scenes), func(a, b scene) int { return cmp.Compare(a.order, b.order) }) {
		scene.play(s)
	}
	return s.err
}

func (s *stage) call(by person, route string, body, answer any) {
	if s.err != nil {
		return
	}
	if err := (client.Client{Server: s.server, Token: by.Token}).Call(s.ctx, route, body, answer); err != nil {
		s.err = fmt.Errorf("fill the demo: %s: %w", route, err)
	}
}

// create is call for a route that answers with an id.
func (s *stage) create(by person, route string, body any) string {
	var created struct{ ID string }
	s.call(by, route, body, &created)
	return created.ID
}

// buy orders a wish, and returns the order's id.
func (s *stage) buy(by person, wish object, payWith string) string {
	var quote struct{ Quote string }
	s.call(by, "POST /quotes", wish, &quote)
	order := s.create(by, "POST /orders", object{"quote": quote.Quote, "pay_with": payWith})
	if payWith == "sandbox" {
		s.call(by, "POST /sandbox/orders/"+order+"/pay", nil, nil)
	}
	return order
}

func (s *stage) logIn(username, password string) (p person) {
	s.call(person{}, "POST /sessions", object{"username": username, "password": password}, &p)
	return p
}

func (s *stage) signUp(username string, roles ...access.Role) person {
	id := s.create(person{}, "POST /accounts", object{"username": username, "password": settings.DemoPassword})
	if roles != nil {
		s.call(s.admin, "PUT /admin/users/"+id+"/roles", object{"roles": roles}, nil)
	}
	return s.logIn(username, settings.DemoPassword)
}
