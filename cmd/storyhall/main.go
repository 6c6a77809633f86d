// Command storyhall runs a site, and talks to one that is running.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"storyhall/cmd/storyhall/app"
	"storyhall/internal/heap"
	"storyhall/internal/telemetry"
)

func main() {
	if slices.Contains(os.Args, "serve") {
		heap.OneArena()
	}
	heap.Pace()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	if err := app.Main(ctx, os.Args[1:], app.Env{Stdout: os.Stdout, Stderr: os.Stderr, Now: time.Now}); err != nil {
		fmt.Fprintln(os.Stderr, "storyhall:", telemetry.Scrub(err.Error()))
		os.Exit(1)
	}
}
