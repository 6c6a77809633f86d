package app

import (
	"context"
	"errors"
	"fmt"
	"io"

	"storyhall/commands/console"
	"storyhall/events"
	"storyhall/internal/alert"
	"storyhall/internal/aliyun"
	"storyhall/internal/ids"
	"storyhall/internal/moderation"
	"storyhall/internal/payment"
	"storyhall/internal/signin"
	siteviews "storyhall/projections/site"
)

// trial lets the operator test a provider from the console, whose words for it are "provider.NAME" in web/text.
func (s *site) trial(provider string, try console.Trial) {
	if s.trials == nil {
		s.trials = map[string]console.Trial{}
	}
	s.trials[provider] = try
}

func (s *site) wireTrials() {
	s.trial("media", s.tryMedia)
	test := func() (key string, _ alert.Alert) {
		raised := events.AlertRaised{Title: "This is a test", Detail: "Alerts will reach you here."}
		return ids.New(s.Now()), alert.Alert{Name: "test", AlertRaised: raised, RaisedAt: s.Now().UTC()}
	}
	if s.mail != nil {
		s.trial("mail", func(ctx context.Context) (string, error) {
			key, a := test()
			sent, err := s.herald().SendMail(ctx, key, a)
			if sent == 0 && err == nil {
				return "The server took the login. Alerts reach nobody until an administrator verifies an address, or you give --alert-email.", s.mail.Check(ctx)
			}
			return "The server took a test alert.", err
		})
	}
	if s.AlertWebhook != "" {
		s.trial("webhook", func(ctx context.Context) (string, error) {
			key, a := test()
			return "It took a test alert.", s.herald().Post(ctx, key, a)
		})
	}
	for name, provider := range s.shop.Providers {
		if checker, ok := provider.(payment.Checker); ok {
			s.trial("pay_"+name, s.tryPayments(provider, checker))
		}
	}
}

func (s *site) tryMedia(ctx context.Context) (string, error) {
	const content = "WEBVTT\n"
	key := ids.New(s.Now()) + "/test.vtt"
	if err := s.media.PutBytes(ctx, key, []byte(content)); err != nil {
		return "", err
	}
	defer s.media.Discard(ctx, key)
	file, _, err := s.media.Open(ctx, key)
	if err != nil {
		return "", err
	}
	defer file.Close()
	read, err := io.ReadAll(file)
	if err == nil && string(read) != content {
		err = errors.New("a file did not come back as it was stored")
	}
	return "A file was stored and read back.", err
}

func (s *site) tryPayments(provider payment.Provider, checker payment.Checker) console.Trial {
	return func(ctx context.Context) (string, error) {
		r := s.views.Reader(ctx, 0)
		switch settings := siteviews.Get(r); {
		case r.Err() != nil:
			return "", r.Err()
		case !provider.Takes(settings.Currency):
			return "", fmt.Errorf("it does not take %s, the site's currency", settings.Currency)
		case settings.PublicURL == "":
			return "It accepts the site's keys. Set the public URL, so that it can tell the site of payments.", checker.Check(ctx)
		}
		return "It accepts the site's keys. Only a real payment tests its notifications.", checker.Check(ctx)
	}
}

func tryLogin(provider signin.Provider) console.Trial {
	return func(ctx context.Context) (string, error) {
		_, err := provider.Identify(ctx, "test", signin.Trip{})
		if errors.Is(err, signin.ErrRefused) {
			err = nil
		}
		return "It answers, and finds fault only with the made-up code that it was sent.", err
	}
}

func trySMS(sms *aliyun.SMS) console.Trial {
	return func(ctx context.Context) (string, error) {
		err := sms.Send(ctx, "0", "000000")
		if errors.Is(err, aliyun.ErrBadNumber) {
			err = nil
		}
		return "It answers, and finds fault only with the made-up number that it was sent.", err
	}
}

func tryModeration(provider *moderation.Tencent) console.Trial {
	return func(ctx context.Context) (string, error) {
		found, err := provider.Text(ctx, "test", "你好")
		if err == nil && found.Outcome == moderation.Unjudged {
			err = errors.New(found.Detail)
		}
		return "It judged a text.", err
	}
}
