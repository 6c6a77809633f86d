package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"strings"

	"storyhall/internal/client"
	"storyhall/projections"
	"storyhall/projections/audit"
	"storyhall/readapi"
)

// Replay is the replay command.
type Replay struct {
	client.Client
	Projections []string `arg:"" optional:"" name:"projection" help:"All of them by default."`
}

// Run runs the command.
func (c Replay) Run(ctx context.Context, env Env) error {
	var after readapi.List[projections.Status]
	if err := c.Call(ctx, "POST /admin/replays?projections="+url.QueryEscape(strings.Join(c.Projections, ",")), nil, &after); err != nil {
		return err
	}
	for _, p := range after.Items {
		fmt.Fprintf(env.Stdout, "%-12s at event %d\n", p.Name, p.Position)
	}
	return nil
}

// Audit is the audit command.
type Audit struct {
	client.Client
	Payments string `placeholder:"DAY" help:"Also ask the providers about the payments of a day, such as 2027-01-31."`
}

// Run runs the command.
func (c Audit) Run(ctx context.Context, env Env) error {
	var report audit.Report
	if err := c.Call(ctx, "GET /admin/audit", nil, &report); err != nil {
		return err
	}
	if c.Payments != "" {
		var day readapi.Reconciliation
		if err := c.Call(ctx, "GET /admin/audit/payments?day="+url.QueryEscape(c.Payments), nil, &day); err != nil {
			return err
		}
		report.Checks = append(report.Checks, fmt.Sprintf("%d payments at their providers", day.Checked))
		report.Findings, report.OK = append(report.Findings, day.Findings...), report.OK && len(day.Findings) == 0
	}
	for _, finding := range report.Findings {
		fmt.Fprintln(env.Stdout, finding)
	}
	if !report.OK {
		return errors.New("the audit failed")
	}
	fmt.Fprintf(env.Stdout, "All holds over %d events: %s.\n", report.Events, strings.Join(report.Checks, ", "))
	return nil
}

// Events is the events command.
type Events struct {
	client.Client
	Entity string `placeholder:"ID" help:"Only the events that name this id."`
	Follow bool   `help:"Go on with new events as they happen."`
}

// Run runs the command.
func (c Events) Run(ctx context.Context, env Env) error {
	lines, err := c.Open(ctx, "GET /admin/events?"+url.Values{"entity": {c.Entity}, "follow": {strconv.FormatBool(c.Follow)}}.Encode(), nil)
	if err != nil {
		return err
	}
	defer lines.Close()
	if _, err = io.Copy(env.Stdout, lines); err != nil && ctx.Err() == nil {
		return fmt.Errorf("the events broke off; if the site is running, its own log says why: %w", err)
	}
	return nil
}
