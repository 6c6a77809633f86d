package cluster_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"storyhall/internal/client"
	"storyhall/test/sitetest"
)

const (
	price  = 300
	credit = 200
)

// step is one call in a wallet's history. A purchase answers whether it went through, and a read the balance.
type step struct {
	wallet int
	kind   string
}

var walletModel = porcupine.Model{
	Partition: func(history []porcupine.Operation) [][]porcupine.Operation {
		wallets := make([][]porcupine.Operation, 2)
		for _, op := range history {
			wallets[op.Input.(step).wallet] = append(wallets[op.Input.(step).wallet], op)
		}
		return wallets
	},
	Init: func() any { return 0 },
	Step: func(state, input, output any) (bool, any) {
		switch balance := state.(int); input.(step).kind {
		case "credit":
			return true, balance + credit
		case "buy":
			if output.(bool) {
				return balance >= price, balance - price
			}
			return balance < price, balance
		default:
			return output.(int) == balance, balance
		}
	},
}

// load has two wallets credited, spent and read through both nodes at once. Its clients do as the docs say: they repeat
// a request, under its Idempotency-Key, until they get an answer, and send back the last position that they were told.
type load struct {
	*site
	buyers   [2]*sitetest.User
	position atomic.Uint64
	began    time.Time
	stopping atomic.Bool
	running  sync.WaitGroup

	mu      sync.Mutex
	history []porcupine.Operation
	orders  []string
}

func startLoad(s *site) *load {
	l := &load{site: s, began: time.Now()}
	for wallet := range l.buyers {
		l.buyers[wallet] = s.nginx.SignUp("buyer" + strings.ToLower(rand.Text()[:8]))
		l.credit(s.nodes[0], wallet) // its position is after the login
		l.repeat(func() { l.read(wallet) })
		for _, n := range s.nodes {
			l.repeat(func() { l.credit(n, wallet); l.buy(n, wallet) })
		}
	}
	s.t.Cleanup(l.stop)
	return l
}

func (l *load) repeat(work func()) {
	l.running.Go(func() {
		for tick := time.Tick(20 * time.Millisecond); !l.stopping.Load(); <-tick {
			work()
		}
	})
}

func (l *load) stop() {
	l.stopping.Store(true)
	if !l.t.Failed() {
		l.running.Wait()
	}
}

// insist returns the first answer that is not "try again". Unless it is pinned, it tries the nodes in turn.
func (l *load) insist(n *node, pinned bool, token, route string, body any) (status int, answer gjson.Result) {
	for key := rand.Text(); !l.t.Failed(); time.Sleep(50 * time.Millisecond) {
		request, _ := client.Client{Server: n.URL, Token: token}.Request(context.Background(), route, body)
		request.Header.Set("Idempotency-Key", key)
		request.Header.Set("Storyhall-Position", fmt.Sprint(l.position.Load()))
		if response, err := http.DefaultClient.Do(request); err == nil {
			data, err := io.ReadAll(response.Body)
			if response.Body.Close(); err == nil && response.StatusCode != http.StatusServiceUnavailable {
				position, _ := strconv.ParseUint(response.Header.Get("Storyhall-Position"), 10, 64)
				for was := l.position.Load(); was < position && !l.position.CompareAndSwap(was, position); {
					was = l.position.Load()
				}
				if response.StatusCode >= 300 && response.StatusCode != http.StatusPaymentRequired {
					l.t.Errorf("%s answered %d to %s: %s", n.Name, response.StatusCode, route, data)
				}
				return response.StatusCode, gjson.ParseBytes(data)
			}
		}
		if !pinned && n == l.nodes[0] {
			n = l.nodes[1]
		} else if !pinned {
			n = l.nodes[0]
		}
	}
	return 0, answer
}

func (l *load) record(s step, call func() any) {
	op := porcupine.Operation{Input: s, Call: int64(time.Since(l.began))}
	op.Output, op.Return = call(), int64(time.Since(l.began))
	l.mu.Lock()
	defer l.mu.Unlock()
	l.history = append(l.history, op)
}

func (l *load) credit(n *node, wallet int) {
	l.record(step{wallet, "credit"}, func() any {
		l.insist(n, false, l.nginx.Admin.Token, "POST /admin/wallet-credits", M{"user_id": l.buyers[wallet].ID, "amount": credit, "reason": "load"})
		return nil
	})
}

func (l *load) buy(n *node, wallet int) {
	admin, buyer := l.nginx.Admin.Token, l.buyers[wallet].Token
	_, album := l.insist(n, false, admin, "POST /albums", M{"title": "三国演义", "access": "paid", "price": price})
	l.insist(n, false, admin, "POST /albums/"+album.Get("id").Str+"/publish", nil)
	_, quote := l.insist(n, false, buyer, "POST /quotes", M{"kind": "album", "album_id": album.Get("id").Str})
	l.record(step{wallet, "buy"}, func() any {
		status, order := l.insist(n, false, buyer, "POST /orders", M{"quote": quote.Get("quote").Str, "pay_with": "wallet"})
		if status == http.StatusCreated {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.orders = append(l.orders, order.Get("id").Str)
		}
		return status == http.StatusCreated
	})
}

// read stays on one node, as two nodes may differ on a command that has not been answered yet.
func (l *load) read(wallet int) {
	l.record(step{wallet, "read"}, func() any {
		_, answer := l.insist(l.nodes[wallet], true, l.buyers[wallet].Token, "GET /me/wallet", nil)
		return int(answer.Get("balance").Int())
	})
}

// goesOn waits for some more purchases.
func (l *load) goesOn() {
	bought := func() int { l.mu.Lock(); defer l.mu.Unlock(); return len(l.orders) }
	before := bought()
	l.nginx.Eventually("purchases go on", func() bool { return bought() >= before+10 || l.t.Failed() })
}

// verify stops the load, and checks that nothing was lost or done twice.
func (l *load) verify(t *testing.T) {
	l.stop()
	var placed []string
	for wallet, buyer := range l.buyers {
		l.read(wallet)
		for line := range strings.Lines(string(l.nginx.Admin.OK("GET /admin/events?entity="+buyer.ID, nil).Body)) {
			if gjson.Get(line, "type").Str == "order.placed" {
				placed = append(placed, gjson.Get(line, "subject").Str)
			}
		}
	}
	assert.ElementsMatch(t, l.orders, placed, "the orders that were acknowledged, and those in the log")
	require.Equal(t, porcupine.Ok, porcupine.CheckOperationsTimeout(walletModel, l.history, time.Minute), "the wallets' history")
	l.nginx.Audit()
	t.Logf("%d calls and %d orders", len(l.history), len(l.orders))
}
