//go:build unix

// Command cluster runs the topology of compose.yaml as local processes, on data that goes when it is interrupted.
//
//	go run ./deploy/cluster [-listen ADDRESS] [-binary FILE] [-- FLAGS OF SERVE]
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"

	"storyhall/deploy/local"
)

var (
	listen = flag.String("listen", "127.0.0.1:8080", "where nginx listens")
	binary = flag.String("binary", "", "the storyhall to run; by default it is built")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	dir, err := os.MkdirTemp("", "storyhall-cluster-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	rack := local.NewRack(dir)
	defer rack.Close()

	log.Printf("Starting NATS, Redis, Meilisearch and S3. Their logs are in %s", dir)
	engines, err := rack.Engines(0)
	if err == nil && *binary == "" {
		*binary, err = rack.Build("storyhall", "storyhall/cmd/storyhall")
	}
	if err != nil {
		return err
	}
	password := cmp.Or(os.Getenv("STORYHALL_ADMIN_PASSWORD"), rack.Secret)
	flags := append(engines.Flags("storyhall", 0, ""), "--s3-public", "http://"+*listen, "--trusted-proxies", "127.0.0.1")
	var nodes [2]*local.Process
	for i := range nodes {
		nodes[i], err = rack.Storyhall(fmt.Sprint("storyhall-", i+1), *binary, []string{"STORYHALL_ADMIN_PASSWORD=" + password}, append(flags, flag.Args()...)...)
		if err != nil {
			return err
		}
	}
	if _, err := rack.Nginx(*listen, nodes, engines.S3); err != nil {
		return err
	}
	fmt.Printf("The writer is at %s\nThe other node is at %s\n", nodes[0].Address, nodes[1].Address)
	fmt.Printf("Storyhall is ready at http://%s. Log in as admin, with the password %s\n", *listen, password)
	<-ctx.Done()
	return nil
}
