package main

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const password = "correct horse battery"

type object = map[string]any

// site is the product, running with its defaults but for rate limits.
type site struct {
	address string
	admin   user
	process *os.Process
}

type user struct {
	ID    string `json:"user_id"`
	Token string `json:"token"`
}

func (r *rig) product(flags ...string) *site {
	s := r.serve(flags...)
	s.admin = s.logIn("admin")
	return s
}

// serve starts the product, and returns once it says that it is ready.
func (r *rig) serve(flags ...string) *site {
	s := &site{address: freeAddress()}
	server := exec.Command(r.binary, append([]string{"serve", "--data", r.folder("site"), "--listen", s.address}, flags...)...)
	server.Env = append(os.Environ(), "STORYHALL_ADMIN_PASSWORD="+password, "STORYHALL_RATE_LIMITS=off")
	output := must(server.StdoutPipe())
	r.start(server, s.address)
	s.process = server.Process
	must(output.Read(make([]byte, 200)))
	return s
}

// calls sends count requests to the API, untimed, and decodes each answer as an A.
func calls[A any](s *site, count int, build func(i int) (route string, by user, body any)) []A {
	answers := make([]A, count)
	load{address: s.address, count: count, connections: min(count, connections),
		request: func(i int) []byte {
			route, by, body := build(i)
			return request(strings.Replace(route, " ", " /api/v1", 1), by.Token, body)
		},
		answered: func(i, status int, body []byte) {
			if status/100 != 2 {
				route, _, _ := build(i)
				panic(fmt.Sprintf("%s answered %d: %s", route, status, body))
			} else if len(body) > 0 {
				check(json.Unmarshal(body, &answers[i]))
			}
		},
	}.run()
	return answers
}

// call is calls for one request.
func call[A any](s *site, route string, by user, body any) A {
	return calls[A](s, 1, func(int) (string, user, any) { return route, by, body })[0]
}

// fetch returns whatever the API answers at a path.
func (s *site) fetch(path string, by user) (status int, body string) {
	load{address: s.address, count: 1, connections: 1, request: cycle([][]byte{request("GET /api/v1"+path, by.Token, nil)}),
		answered: func(_, got int, text []byte) { status, body = got, string(text) }}.run()
	return status, body
}

type created struct{ ID string }

func (s *site) logIn(username string) user {
	return call[user](s, "POST /sessions", user{}, object{"username": username, "password": password})
}

// signUp returns users who are logged in, each with that much in their wallet.
func (s *site) signUp(count int, balance int64) []user {
	family := strings.ToLower(rand.Text()[:6])
	credentials := func(route string) func(int) (string, user, any) {
		return func(i int) (string, user, any) {
			return route, user{}, object{"username": fmt.Sprint("listener", family, i), "password": password}
		}
	}
	calls[created](s, count, credentials("POST /accounts"))
	users := calls[user](s, count, credentials("POST /sessions"))
	s.credit(users, balance)
	return users
}

func (s *site) credit(users []user, amount int64) {
	calls[created](s, len(users), func(i int) (string, user, any) {
		return "POST /admin/wallet-credits", s.admin, object{"user_id": users[i].ID, "amount": amount, "reason": "bench"}
	})
}

// publish returns the ids of new, published albums.
func (s *site) publish(count int, album func(i int) object) []string {
	albums := calls[created](s, count, func(i int) (string, user, any) { return "POST /albums", s.admin, album(i) })
	ids := make([]string, count)
	for i, a := range albums {
		ids[i] = a.ID
	}
	calls[object](s, count, func(i int) (string, user, any) { return "POST /albums/" + ids[i] + "/publish", s.admin, nil })
	return ids
}

// stop sends the server a signal, and waits for it to end.
func (s *site) stop(signal os.Signal) {
	check(s.process.Signal(signal))
	must(s.process.Wait())
}

type projection struct {
	Name          string
	Position, Lag int
}

func (s *site) projections() []projection {
	return call[struct{ Items []projection }](s, "GET /admin/projections", s.admin, nil).Items
}

// position returns how many events the log holds.
func (s *site) position() int {
	first := s.projections()[0]
	return first.Position + first.Lag
}

// caughtUp returns once every projection has applied every event.
func (s *site) caughtUp() {
	until("the projections have caught up", func() bool {
		return !slices.ContainsFunc(s.projections(), func(p projection) bool { return p.Lag > 0 })
	})
}

// timed runs a round against the product.
func (s *site) timed(name string, round int, l load) result {
	l.address = s.address
	defer s.profile(name, round)()
	before := s.cpu()
	measured := l.run()
	measured.cpu = (s.cpu() - before) / time.Duration(l.count)
	return measured
}
