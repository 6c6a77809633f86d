// Package app is the flags and the wiring. Tests run the same Main as the binary.
package app

import (
	"context"
	"io"
	"time"

	"github.com/alecthomas/kong"
)

// Env is what the program takes from its surroundings.
type Env struct {
	Stdout, Stderr io.Writer
	Now            func() time.Time
}

type commandLine struct {
	Serve   Serve   `cmd:"" help:"Run a site."`
	Import  Import  `cmd:"" help:"Import albums from a folder, an RSS feed, JSON Lines or CSV; or venues."`
	Replay  Replay  `cmd:"" help:"Rebuild views and indexes from the log, while the site serves."`
	Move    Move    `cmd:"" help:"Copy a stopped site to other engines: from a folder to a cluster, between logs, or back."`
	Backup  Backup  `cmd:"" help:"Write all that can't be rebuilt to one file, while the site serves."`
	Restore Restore `cmd:"" help:"Make a site from a backup."`
	Audit   Audit   `cmd:"" help:"Check the log's chain, the ledger and every order."`
	Events  Events  `cmd:"" help:"Print events as JSON Lines."`
	Recover Recover `cmd:"" help:"Let an operator who is locked out set a new password."`
	Version Version `cmd:"" help:"Print the version."`
}

// Main runs one command line, until it is done or ctx ends.
func Main(ctx context.Context, args []string, env Env) error {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	parser, err := kong.New(new(commandLine),
		kong.Name("storyhall"), kong.Description("A site on which audio creators publish and sell."),
		kong.DefaultEnvars("STORYHALL"), kong.Writers(env.Stdout, env.Stderr),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(env))
	if err != nil {
		return err
	}
	command, err := parser.Parse(args)
	if err != nil {
		return err
	}
	return command.Run()
}
