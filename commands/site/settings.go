// Package site decides about the site as a whole: its settings and pages, its dead letters, schedules and alerts.
package site

import (
	"net/http"
	"net/url"
	"strings"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/money"
	"storyhall/internal/problem"
	"storyhall/internal/settings"
	"storyhall/internal/store"
)

// ErrCurrencyFixed refuses to change what past amounts mean.
var ErrCurrencyFixed = problem.New(http.StatusConflict, "currency_fixed", "Money has moved, so the currency can't change.")

var (
	configured = store.NewDocs[settings.Settings](commands.Schema, "settings")
	moneyMoved = store.NewDocs[bool](commands.Schema, "money-moved")
)

func init() {
	commands.Fold(func(s *commands.State, _ *events.Event, d events.SiteConfigured) {
		configured.Put(s, events.Site, settings.Settings(d))
	})
	commands.Fold(func(s *commands.State, _ *events.Event, _ events.Movement) {
		if !moneyMoved.Get(s, events.Site) {
			moneyMoved.Put(s, events.Site, true)
		}
	})
}

// Settings returns the site's settings.
func Settings(tx *commands.Tx) settings.Settings { return configured.Get(tx, events.Site).OrDefaults() }

// Configure replaces the site's settings.
func Configure(tx *commands.Tx, c events.SiteConfigured) error {
	c.PublicURL = strings.TrimSuffix(c.PublicURL, "/")
	c.Currency = strings.ToUpper(c.Currency)
	_, isCurrency := money.Digits(c.Currency)
	_, zoneErr := settings.LoadZone(c.TimeZone)
	switch {
	case !isCurrency:
		return problem.ErrInvalid.Withf("%q is not a currency code, such as CNY or USD.", c.Currency)
	case zoneErr != nil || c.TimeZone == "Local":
		return problem.ErrInvalid.Withf("%q is not a time zone, such as Asia/Shanghai.", c.TimeZone)
	case c.PublicURL != "" && !isOrigin(c.PublicURL):
		return problem.ErrInvalid.Withf("The public URL must look like https://example.com, with no path.")
	case c.Currency != Settings(tx).Currency && moneyMoved.Get(tx, events.Site):
		return ErrCurrencyFixed
	}
	tx.Emit(events.Site, c)
	return nil
}

func isOrigin(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Host != "" && text == u.Scheme+"://"+u.Host
}
