// Package crash_test kills a real process.
package crash_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/cmd/storyhall/app"
	"storyhall/internal/client"
	"storyhall/test/sitetest"
)

// The test binary is also the server, which spares building one.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "serve" {
		fmt.Println(app.Main(context.Background(), os.Args[1:], app.Env{Stdout: os.Stdout, Stderr: os.Stderr, Now: time.Now}))
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func spawn(t *testing.T, dir string) (url string, kill func()) {
	server := exec.Command(os.Args[0], "serve", "--data", dir, "--listen", "127.0.0.1:0")
	server.Env, server.Stderr = append(os.Environ(), "STORYHALL_RATE_LIMITS=off", "STORYHALL_RESERVE_MB=16"), t.Output()
	output, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	kill = sync.OnceFunc(func() { _ = server.Process.Kill(); _ = server.Wait() })
	t.Cleanup(kill)
	line, _ := bufio.NewReader(output).ReadString('\n')
	_, url, ready := strings.Cut(strings.TrimSpace(line), "ready at ")
	require.True(t, ready, line)
	return url, kill
}

func TestKillingTheServerUnderLoadLosesNoOrderAndLeavesNoneHalfDone(t *testing.T) {
	const price, money, kills = 7, 1_000_000, 4
	s := sitetest.Start(t)
	var albums []string
	for range 300 {
		album, _ := s.Publish(sitetest.M{"title": "album", "access": "paid", "price": price})
		albums = append(albums, album)
	}
	buyers := make([]*sitetest.User, 8)
	for i := range buyers {
		buyers[i] = s.SignUp(fmt.Sprint("buyer", i)).Credit(money)
	}
	s.Stop()

	acknowledged, next := make([][]string, len(buyers)), make([]int, len(buyers))
	for range kills {
		url, kill := spawn(t, s.Dir)
		sold := make(chan struct{}, len(albums)*len(buyers))
		var buying sync.WaitGroup
		for i, buyer := range buyers {
			buying.Go(func() {
				c := client.Client{Server: url, Token: buyer.Token}
				for next[i] < len(albums) {
					var answer struct{ ID, Quote string }
					wish := sitetest.M{"kind": "album", "album_id": albums[next[i]]}
					next[i]++
					if c.Call(t.Context(), "POST /quotes", wish, &answer) != nil ||
						c.Call(t.Context(), "POST /orders", sitetest.M{"quote": answer.Quote, "pay_with": "wallet"}, &answer) != nil {
						return
					}
					acknowledged[i] = append(acknowledged[i], answer.ID)
					sold <- struct{}{}
				}
			})
		}
		s.Eventually("enough is sold", func() bool { return len(sold) >= 50 })
		kill()
		buying.Wait()
	}

	require.NoError(t, s.Serve())
	for i, buyer := range buyers {
		for _, order := range acknowledged[i] {
			buyer.OK("GET /orders/"+order, nil).Has(sitetest.M{"status": "completed"})
		}
		orders, owned := count(buyer, "/me/orders"), count(buyer, "/me/library")
		require.Equal(t, orders, owned)
		require.Equal(t, money-price*orders, buyer.Balance())
	}
}

func count(u *sitetest.User, path string) (items int) {
	for cursor := ""; ; {
		page := u.OK("GET "+path+"?limit=100&cursor="+cursor, nil)
		if items, cursor = items+page.Int("items.#"), page.Str("next_cursor"); cursor == "" {
			return items
		}
	}
}
