// Package signin asks outside providers who somebody is.
package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"storyhall/events"
)

// ErrRefused says that the provider does not vouch for the person. Any other error is the provider's or the operator's.
var ErrRefused = errors.New("the provider refused the code")

// Trip is one visit to a provider's page.
type Trip struct {
	ReturnTo string // where the provider sends the browser back
	State    string // letters and digits that come back with it
	Verifier string // a secret that the browser never sees
	Silent   bool   // only the id is wanted, so the person need not be asked
}

// Provider vouches for people. Its errors hold no secret and nothing personal.
type Provider interface {
	// Identify exchanges a code, which works once, for who the person is.
	Identify(ctx context.Context, code string, trip Trip) (events.Handle, error)
}

// WebProvider is a Provider whose codes come from a page of its own.
type WebProvider interface {
	Provider
	// Page returns where to send the browser.
	Page(ctx context.Context, trip Trip) (string, error)
}

// App is the site's registration with a provider.
type App struct {
	ID, Secret string
	// Gateway, if set, stands in for the provider's hosts.
	Gateway string
}

func (a App) at(host, path string) string { return cmp.Or(a.Gateway, "https://"+host) + path }

func (a App) authorize(host, path string, trip Trip) string {
	return a.at(host, path) + "?" + url.Values{"response_type": {"code"}, "client_id": {a.ID}, "redirect_uri": {trip.ReturnTo}, "state": {trip.State}}.Encode()
}

func (a App) exchange(code string, trip Trip) url.Values {
	return url.Values{"grant_type": {"authorization_code"}, "client_id": {a.ID}, "client_secret": {a.Secret}, "code": {code}, "redirect_uri": {trip.ReturnTo}}
}

var client = &http.Client{Timeout: 10 * time.Second}

// call returns a reply's body whatever its status and type, as these providers go by neither.
func call(ctx context.Context, method, address string, params url.Values) (string, error) {
	var form io.Reader
	if method == http.MethodGet {
		address += "?" + params.Encode()
	} else {
		form = strings.NewReader(params.Encode())
	}
	request, err := http.NewRequestWithContext(ctx, method, address, form)
	if err != nil {
		return "", withoutURL(err)
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := client.Do(request)
	if err != nil {
		return "", withoutURL(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	return string(body), err
}

// withoutURL leaves out the address, whose query holds the app's secret.
func withoutURL(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

// failure words a provider's error number. The refusals are those that mean a bad code rather than a fault.
func failure(number gjson.Result, refusals ...int64) error {
	for _, refusal := range refusals {
		if number.Int() == refusal {
			return ErrRefused
		}
	}
	if !number.Exists() {
		return errors.New("the provider's reply can't be read")
	}
	return fmt.Errorf("the provider answered with error %d", number.Int())
}
