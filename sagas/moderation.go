package sagas

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"
	"time"

	"storyhall/commands"
	"storyhall/commands/review"
	"storyhall/commands/site"
	"storyhall/events"
	"storyhall/internal/docket"
	"storyhall/internal/media"
	"storyhall/internal/moderation"
	"storyhall/internal/transcript"
)

// Moderation runs the provider's part of review.
type Moderation struct {
	// Provider is nil if the site has none. Cases that were left with one then go to the moderators.
	Provider *moderation.Tencent
	Media    media.Store
}

// hearing is a case as an effect sees it.
type hearing struct {
	docket.Case
	events.Evidence
	origin string
	now    time.Time
}

func (h hearing) report(heard int, f moderation.Finding) Report {
	return func(tx *commands.Tx) error { review.Report(tx, h.Case.Case, heard, f); return nil }
}

// Handle has the effects run.
func (m Moderation) Handle(e *Effects) {
	hear(e, m, review.Screen, m.screen)
	hear(e, m, review.Submit, m.submit)
	hear(e, m, review.Poll, func(ctx context.Context, h hearing, _ struct{}) (Report, error) {
		f, err := m.Provider.Task(ctx, h.Task.Task)
		return h.report(h.Task.Audio+1, f), err
	})
}

// hear handles an effect on a case. One that has been superseded costs no call to the provider.
func hear[P any](e *Effects, m Moderation, kind commands.Effect[P], run func(context.Context, hearing, P) (Report, error)) {
	Handle(e, kind, Policy{Parallel: 16, Timeout: 5 * time.Minute}, func(ctx context.Context, job Job[P]) (Report, error) {
		var h hearing
		var open bool
		err := e.Writer.Insist(ctx, func(tx *commands.Tx) error {
			h.Case, open = review.WithProvider(tx, job.Subject)
			h.Evidence, h.origin, h.now = h.Case.Evidence.Open(tx), site.Settings(tx).PublicURL, tx.Now
			return nil
		})
		switch {
		case err != nil || !open:
			return nil, err
		case m.Provider == nil:
			return h.report(0, moderation.Finding{Detail: "The provider is no longer set up."}), nil
		}
		report, err := run(ctx, h, job.Payload)
		if errors.Is(err, moderation.ErrSetUp) || errors.Is(err, fs.ErrNotExist) {
			err = errors.Join(err, ErrHopeless)
		}
		return report, err
	})
}

func (m Moderation) screen(ctx context.Context, h hearing, _ struct{}) (Report, error) {
	texts := h.Texts
	for _, key := range h.Transcripts {
		file, err := m.read(ctx, key, transcript.MaxStoredBytes)
		if err != nil {
			return nil, err
		}
		texts = append(texts, transcript.Words(file))
	}
	worst, err := m.Provider.Text(ctx, h.Case.Case, strings.Join(texts, "\n"))
	for _, key := range h.Images {
		if err != nil || worst.Outcome == moderation.Block {
			break
		}
		var image []byte
		if image, err = m.read(ctx, key, moderation.MaxImageBytes+1); err == nil {
			var f moderation.Finding
			f, err = m.Provider.Image(ctx, h.Case.Case, image)
			worst = worst.Or(f)
		}
	}
	return h.report(0, worst), err
}

func (m Moderation) read(ctx context.Context, key string, limit int64) ([]byte, error) {
	file, _, err := m.Media.Open(ctx, key)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

func (m Moderation) submit(ctx context.Context, h hearing, n int) (_ Report, err error) {
	if n >= len(h.Audio) {
		return h.report(0, moderation.Finding{Detail: "Its author has closed their account."}), nil
	}
	url := h.Audio[n].URL
	if url == "" {
		if url, err = m.Media.URL(ctx, h.Audio[n].Key, h.now.Add(review.TaskPatience)); err != nil {
			return nil, err
		}
	}
	if strings.HasPrefix(url, "/") {
		if url = h.origin + url; h.origin == "" {
			return h.report(0, moderation.Finding{Detail: "The provider can't fetch audio until the site has a public URL."}), nil
		}
	}
	task, refusal, err := m.Provider.Listen(ctx, h.Case.Case, url)
	if task == "" {
		return h.report(0, refusal), err
	}
	return func(tx *commands.Tx) error {
		if _, open := review.WithProvider(tx, h.Case.Case); open {
			tx.Emit(h.Case.Case, events.ReviewTaskStarted{Task: task, Audio: n})
		}
		return nil
	}, nil
}
