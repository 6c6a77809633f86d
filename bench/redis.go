package main

import (
	"context"
	"net"
	"os/exec"
	"path/filepath"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"
)

const (
	// orderStream is where a baseline's Lua script adds each order, for storeOrders.
	orderStream  = "orders"
	orderReaders = "store"

	usualDesign = "Redis, Lua, a Stream and PostgreSQL"
)

// redis starts a new Redis that syncs before each answer, and returns the path of its Unix socket.
func (r *rig) redis() string {
	dir, address := r.folder("redis"), freeAddress()
	_, port, _ := net.SplitHostPort(address)
	socket := filepath.Join(dir, "socket")
	server := exec.Command(program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--unixsocket", socket, "--dir", dir,
		"--appendonly", "yes", "--appendfsync", "always", "--save", "", "--auto-aof-rewrite-percentage", "0")
	server.Args[0] = "redis-server" // Debian's is a link to a program that goes by the name that it is called
	r.start(server, address)
	client := dialRedis(socket)
	defer client.Close()
	until("Redis takes commands", func() bool {
		return client.XGroupCreateMkStream(context.Background(), orderStream, orderReaders, "0").Err() == nil
	})
	return socket
}

// dialRedis has a connection for each of the load's, so that Redis can sync for all of them at once.
func dialRedis(socket string) *redis.Client {
	return redis.NewClient(&redis.Options{Network: "unix", Addr: socket, PoolSize: connections + 8, ReadTimeout: -1})
}

// storeOrders is the usual design's consumer. It hands whatever has gathered in orderStream to store, which should
// write it in one statement, and then acknowledges it. Run it in the baseline's process: it never returns.
func storeOrders(client *redis.Client, dsn string, store func(context.Context, *pgx.Conn, []redis.XMessage) error) {
	ctx := context.Background()
	conn := must(pgx.Connect(ctx, dsn))
	next := &redis.XReadGroupArgs{Group: orderReaders, Consumer: "only", Streams: []string{orderStream, ">"}, Count: 2000}
	for {
		orders := must(client.XReadGroup(ctx, next).Result())[0].Messages
		check(store(ctx, conn, orders))
		ids := make([]string, len(orders))
		for i, order := range orders {
			ids[i] = order.ID
		}
		must(client.Pipelined(ctx, func(p redis.Pipeliner) error {
			p.XAck(ctx, orderStream, orderReaders, ids...)
			p.XDel(ctx, orderStream, ids...)
			return nil
		}))
	}
}

// ordersStored returns a load's settle, which waits until storeOrders has stored every order.
func ordersStored(client *redis.Client) func() {
	return func() {
		until("the orders are stored", func() bool { return must(client.XLen(context.Background(), orderStream).Result()) == 0 })
	}
}
