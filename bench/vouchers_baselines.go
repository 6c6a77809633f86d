package main

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"
)

var (
	//go:embed vouchers.sql
	vouchersSQL string
	//go:embed vouchers.lua
	vouchersLua string
)

// pipelined names the client that sends Redis the calls of many requests at once, which few deployments have.
const pipelined = "calls pipelined"

func init() {
	baselines["vouchers-redis"] = func(args []string) http.Handler {
		ctx, client := context.Background(), dialRedis(args[0])
		p := client.Pipeline()
		for n := range mostGuests {
			p.Set(ctx, fmt.Sprint("session:token", n), n, 7*24*time.Hour)
			p.HSet(ctx, "balances", n, int64(1e12))
		}
		for n := range 1000 {
			p.HSet(ctx, fmt.Sprint("voucher:", n), "stock", int(1e8), "price", voucherPrice, "limit", 1, "starts", 0, "ends", time.Now().Add(24*time.Hour).Unix())
		}
		must(p.Exec(ctx))
		go storeOrders(client, args[1], storeClaims)
		script, evalSha := must(client.ScriptLoad(ctx, vouchersLua).Result()), client.EvalSha
		if args[2] == pipelined {
			evalSha = must(client.AutoPipeline()).EvalSha
		}
		return claimHandler(func(token, voucher string) (string, error) {
			keys := []string{"session:" + token, "voucher:" + voucher, "buyers:" + voucher, "balances", orderStream}
			return evalSha(ctx, script, keys, voucher, time.Now().Unix()).Text()
		})
	}

	baselines["vouchers-postgres"] = func(args []string) http.Handler {
		pool := must(pgxpool.New(context.Background(), args[0]+" pool_max_conns=4")) // more only wait for the one row
		return claimHandler(func(token, voucher string) (order string, err error) {
			hash := sha256.Sum256([]byte(token))
			err = pool.QueryRow(context.Background(), "select claim($1, $2)", hash[:], must(strconv.Atoi(voucher))).Scan(&order)
			return order, err
		})
	}
}

func storeClaims(ctx context.Context, conn *pgx.Conn, orders []redis.XMessage) error {
	ids, numbers := make([]string, len(orders)), map[string][]int64{}
	for i, order := range orders {
		ids[i] = order.ID
		for field, value := range order.Values {
			numbers[field] = append(numbers[field], must(strconv.ParseInt(value.(string), 10, 64)))
		}
	}
	_, err := conn.Exec(ctx, "select store($1, $2, $3, $4)", ids, numbers["user"], numbers["voucher"], numbers["total"])
	return err
}

func claimHandler(claim func(token, voucher string) (order string, err error)) http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("POST /vouchers/{id}/claims", func(w http.ResponseWriter, r *http.Request) {
		var body struct {
			PayWith string `json:"pay_with"`
		}
		var order string
		err := json.NewDecoder(r.Body).Decode(&body)
		if err == nil {
			order, err = claim(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), r.PathValue("id"))
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusConflict)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusCreated)
		fmt.Fprintf(w, `{"id":%q,"total":%d,"status":"completed"}`, order, voucherPrice)
	})
	return routes
}
