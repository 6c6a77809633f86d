// Package console takes the operator's commands that reach outside the writer: the logo, tests of providers, rebuilds.
package console

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"storyhall/commands"
	"storyhall/commands/pictures"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/media"
	"storyhall/internal/problem"
)

// ErrNoSuchProvider refuses to test what the node was not started with.
var ErrNoSuchProvider = problem.New(http.StatusNotFound, "no_such_provider", "This site is not set up with that provider.")

const (
	logoSide     = 512
	testPatience = 20 * time.Second
)

// Trial asks an outside service for something harmless, and says what that has shown. Neither text holds a secret.
type Trial func(context.Context) (shown string, err error)

// Console does the slow part of the operator's commands.
type Console struct {
	Media  *media.Library
	Trials map[string]Trial // by provider
}

// Routes serves the commands.
func (c Console) Routes(api *commands.API) {
	commands.Prepare(api, "PUT /admin/logo", "Set the site's logo", commands.Administrator, c.uploadLogo, pictures.Body)
	commands.Perform(api, "DELETE /admin/logo", "Go back to the default logo", commands.Administrator, removeLogo)
	commands.Prepare(api, "POST /admin/providers/{id}/test", "Test an outside service", commands.Administrator, c.test)
}

// OneProvider names a provider.
type OneProvider struct {
	Name string `path:"id" json:"-"`
}

func (c Console) test(r *commands.Request, p OneProvider) (commands.Decision[events.ProviderTested], error) {
	if err := r.Read(func(*commands.Tx) error { return nil }); err != nil {
		return nil, err
	}
	trial := c.Trials[p.Name]
	if trial == nil {
		return nil, ErrNoSuchProvider
	}
	ctx, cancel := context.WithTimeout(r.Context(), testPatience)
	defer cancel()
	shown, err := trial(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		shown = fmt.Sprintf("It did not answer within %v.", testPatience)
	} else if err != nil {
		shown = fmt.Sprintf("%.300s", err)
	}
	return func(tx *commands.Tx) (events.ProviderTested, error) {
		outcome := events.ProviderTested{Provider: p.Name, OK: err == nil, Detail: shown}
		tx.Emit(events.Site, outcome)
		return outcome, nil
	}, nil
}

// uploadLogo leaves the logo before it to the sweep of unused files.
func (c Console) uploadLogo(r *commands.Request, _ struct{}) (commands.Decision[commands.Done], error) {
	key, err := pictures.StoreSquare(r, c.Media, "logo.jpg", logoSide)
	return func(tx *commands.Tx) (commands.Done, error) {
		tx.Emit(events.Logo, events.LogoSet{Key: key})
		return commands.Done{}, nil
	}, err
}

func removeLogo(tx *commands.Tx, _ struct{}) error {
	tx.Emit(events.Logo, events.LogoSet{})
	return nil
}

// Rebuild is a rebuild that somebody has asked a node for.
type Rebuild struct {
	By          string
	Projections []string
}

// NoteRebuild records who asked.
var NoteRebuild = commands.NewMessage("note rebuild", func(tx *commands.Tx, c Rebuild) error {
	tx.Actor = access.Actor{ID: c.By}
	tx.Emit(events.Site, events.RebuildAsked{Projections: c.Projections})
	return nil
})

// Taking is a request by one of the staff for much of the site's data at once.
type Taking struct{ By, Path string }

// NoteTaking records who asked.
var NoteTaking = commands.NewMessage("note taking", func(tx *commands.Tx, c Taking) error {
	tx.Actor = access.Actor{ID: c.By}
	tx.Emit(events.Site, events.DataTaken{Path: c.Path})
	return nil
})
