package main

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"math/bits"
	"net/http"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"
)

var (
	//go:embed seats.lua
	seatsLua string
	//go:embed seats.sql
	seatsSQL string
)

const storeSeatOrders = `
with placed as (
    insert into orders (id, buyer, show, seats, total)
    select id, buyer::bigint, show, string_to_array(seats, ',')::int[], total::bigint
    from unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::text[]) as o(id, buyer, show, seats, total)
    returning id, buyer, show, total, (total * 70 + 50) / 100 as share)
insert into ledger (order_id, account, amount, held_for)
select id, leg.* from placed, lateral (values
    ('wallet:' || buyer, -total, null), ('earnings:0', share, show), ('site:sales', total - share, null)) leg`

func init() {
	baselines["seats"] = func(args []string) http.Handler {
		client := dialRedis(args[0])
		script, evalSha := must(client.ScriptLoad(context.Background(), seatsLua).Result()), client.EvalSha
		if args[2] == pipelined {
			evalSha = must(client.AutoPipeline()).EvalSha
		}
		go storeOrders(client, args[1], func(ctx context.Context, conn *pgx.Conn, orders []redis.XMessage) error {
			var columns [5][]string
			for _, o := range orders {
				for i, value := range []any{o.ID, o.Values["buyer"], o.Values["show"], o.Values["seats"], o.Values["total"]} {
					columns[i] = append(columns[i], value.(string))
				}
			}
			_, err := conn.Exec(ctx, storeSeatOrders, columns[0], columns[1], columns[2], columns[3], columns[4])
			return err
		})
		routes := http.NewServeMux()
		routes.HandleFunc("POST /shows/{id}/orders", func(w http.ResponseWriter, r *http.Request) {
			var wish struct{ Quantity int }
			var order []any
			token := sha256.Sum256([]byte(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")))
			err := json.NewDecoder(r.Body).Decode(&wish)
			if err == nil {
				order, err = evalSha(context.Background(), script, []string{r.PathValue("id"), orderStream}, token[:], wish.Quantity).Slice()
			}
			if err != nil {
				http.Error(w, err.Error(), http.StatusConflict)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusCreated)
			fmt.Fprintf(w, `{"id":"%s","total":%d,"seats":[%s],"status":"completed"}`, order...)
		})
		return routes
	}
}

// usualBoxOffice is Redis and its Lua script behind HTTP, with a consumer that stores the orders in PostgreSQL.
type usualBoxOffice struct {
	address string
	redis   *redis.Client
}

func (r *rig) usualBoxOffice(client string, buyers int) usualBoxOffice {
	socket := r.redis()
	u := usualBoxOffice{r.baseline("seats", socket, r.postgres(seatsSQL), client), dialRedis(socket)}
	r.stops = append(r.stops, func() { check(u.redis.Close()) })
	ctx := context.Background()
	must(u.redis.Pipelined(ctx, func(p redis.Pipeliner) error {
		for buyer := range buyers {
			token := sha256.Sum256(fmt.Append(nil, "token", buyer))
			p.MSet(ctx, "session:"+string(token[:]), buyer, fmt.Sprint("wallet:", buyer), int64(1e12))
		}
		return nil
	}))
	return u
}

// sellOut times a new show of so many seats until it is sold out and its orders are stored.
func (u usualBoxOffice) sellOut(round, seats int, parties []int) result {
	ctx, show := context.Background(), fmt.Sprint("show", round)
	must(u.redis.Pipelined(ctx, func(p redis.Pipeliner) error {
		p.HSet(ctx, show, "price", seatPrice, "limit", seats, "left", seats)
		for first := 0; first < seats; first += seatsInStretch {
			p.HSet(ctx, show+":free", first, seatsInStretch)
			for room := 1; room <= 6; room++ {
				p.ZAdd(ctx, fmt.Sprint(show, ":room:", room), redis.Z{Score: float64(first), Member: first})
			}
		}
		return nil
	}))
	requests := make([][]byte, len(parties))
	for i, party := range parties {
		requests[i] = request("POST /shows/"+show+"/orders", fmt.Sprint("token", i), seatWish(party))
	}
	sold := load{address: u.address, count: len(requests), request: cycle(requests), settle: ordersStored(u.redis)}.run()
	taken := 0
	for _, b := range must(u.redis.Get(ctx, show+":taken").Bytes()) {
		taken += bits.OnesCount8(b)
	}
	if taken != seats {
		panic(fmt.Sprintf("the baseline has locked %d of %d seats", taken, seats))
	}
	return sold
}
