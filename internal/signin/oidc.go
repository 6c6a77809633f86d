package signin

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"storyhall/events"
)

// OIDC is any OpenID Connect provider. People are known by its subject alone, never by an address that it reports.
type OIDC struct {
	App
	Issuer string

	discovered atomic.Pointer[oidc.Provider]
}

// discover asks at the first login rather than at start-up, so that the site starts while the provider is down.
func (o *OIDC) discover(ctx context.Context, trip Trip) (*oidc.Provider, *oauth2.Config, error) {
	provider := o.discovered.Load()
	if provider == nil {
		var err error
		if provider, err = oidc.NewProvider(oidc.ClientContext(ctx, client), o.Issuer); err != nil {
			return nil, nil, err
		}
		o.discovered.Store(provider)
	}
	return provider, &oauth2.Config{
		ClientID: o.ID, ClientSecret: o.Secret, Endpoint: provider.Endpoint(), RedirectURL: trip.ReturnTo, Scopes: []string{oidc.ScopeOpenID},
	}, nil
}

// Page implements WebProvider.
func (o *OIDC) Page(ctx context.Context, trip Trip) (string, error) {
	_, config, err := o.discover(ctx, trip)
	if err != nil {
		return "", err
	}
	return config.AuthCodeURL(trip.State, oidc.Nonce(trip.State), oauth2.S256ChallengeOption(trip.Verifier)), nil
}

// Identify implements Provider.
func (o *OIDC) Identify(ctx context.Context, code string, trip Trip) (events.Handle, error) {
	provider, config, err := o.discover(ctx, trip)
	if err != nil {
		return events.Handle{}, err
	}
	ctx = oidc.ClientContext(ctx, client)
	tokens, err := config.Exchange(ctx, code, oauth2.VerifierOption(trip.Verifier))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok && refusal.ErrorCode == "invalid_grant" {
		return events.Handle{}, ErrRefused
	} else if ok {
		return events.Handle{}, fmt.Errorf("the provider answered %s with error %q", refusal.Response.Status, refusal.ErrorCode)
	} else if err != nil {
		return events.Handle{}, err
	}
	signed, _ := tokens.Extra("id_token").(string)
	token, err := provider.Verifier(&oidc.Config{ClientID: o.ID}).Verify(ctx, signed)
	if err != nil {
		return events.Handle{}, err
	}
	if token.Nonce != trip.State || token.Subject == "" {
		return events.Handle{}, ErrRefused
	}
	return events.Handle{Realm: token.Issuer, ID: token.Subject}, nil
}
