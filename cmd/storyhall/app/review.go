package app

import (
	"context"
	"errors"
	"time"

	"storyhall/commands/identity"
	"storyhall/commands/review"
	"storyhall/internal/moderation"
	"storyhall/readapi"
	"storyhall/sagas"
	"storyhall/web"
)

// ReviewFlags are the settings of review.
type ReviewFlags struct {
	TencentSecretID  string `name:"tencent-secret-id" help:"Has Tencent Cloud moderate text, images and audio, with this SecretId."`
	TencentSecretKey string `help:"Its SecretKey."`
	TencentRegion    string `default:"ap-guangzhou" help:"The region that moderates."`
	TencentPolicy    string `help:"The BizType of a policy made in Tencent's console."`
	TencentEndpoint  string `placeholder:"URL" help:"Where to reach the three services, if not at Tencent's own addresses."`
}

func (s *site) wireReview(context.Context) (err error) {
	effects := sagas.Moderation{Media: s.media}
	if (s.TencentSecretID == "") != (s.TencentSecretKey == "") {
		return errors.New("--tencent-secret-id and --tencent-secret-key go together")
	}
	if s.TencentSecretID != "" {
		effects.Provider, err = moderation.NewTencent(moderation.Config{
			SecretID: s.TencentSecretID, SecretKey: s.TencentSecretKey, Region: s.TencentRegion, Policy: s.TencentPolicy, Endpoint: s.TencentEndpoint,
		})
		s.trial("moderation", tryModeration(effects.Provider))
	}
	effects.Handle(s.effects)
	s.work(s.switchModeration)

	reviews := readapi.Reviews{Media: s.media}
	review.Routes(s.commands, identity.Users)
	reviews.Routes(s.queries)
	web.MountReview(s.pages, reviews)
	return err
}

// switchModeration tells the writer whether there is a provider, as soon as some node writes.
func (s *site) switchModeration(ctx context.Context) error {
	for ctx.Err() == nil {
		if _, err := review.Switch.Send(ctx, s.writer, s.TencentSecretID != ""); err == nil {
			break
		}
		select {
		case <-time.After(100 * time.Millisecond):
		case <-ctx.Done():
		}
	}
	return nil
}
