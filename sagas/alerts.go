package sagas

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/goccy/go-json"

	"storyhall/commands"
	"storyhall/commands/identity"
	"storyhall/commands/site"
	"storyhall/events"
	"storyhall/internal/alert"
	"storyhall/internal/mail"
)

// Alerts: each occurrence goes to the operator once, in each way.
func init() {
	after[events.AlertRaised](func(tx *commands.Tx, subject string) error {
		site.MailAlert.Request(tx, subject, site.Alerts.Get(tx, subject))
		site.PostAlert.Request(tx, subject, site.Alerts.Get(tx, subject))
		return nil
	})
}

// Herald takes alerts to the operator.
type Herald struct {
	Writer  *commands.Writer
	Mail    *mail.Sender // nil on a site that sends no e-mail
	To      []string     // if empty, the administrators who have verified an address
	Webhook string
}

// Handle has effects run it.
func (h Herald) Handle(e *Effects) {
	Handle(e, site.MailAlert, Policy{}, func(ctx context.Context, job Job[alert.Alert]) (Report, error) {
		_, err := h.SendMail(ctx, job.Key, job.Payload)
		return nil, err
	})
	Handle(e, site.PostAlert, Policy{}, func(ctx context.Context, job Job[alert.Alert]) (Report, error) {
		return nil, h.Post(ctx, job.Key, job.Payload)
	})
}

// bulletin is an alert as the operator gets it. Chat services show its text.
type bulletin struct {
	alert.Alert
	Site string `json:"site"`
	URL  string `json:"url,omitempty"`
	Text string `json:"text"`
	to   []string
}

func (h Herald) word(a alert.Alert) (bulletin, error) {
	return commands.Ask(h.Writer, func(tx *commands.Tx) (bulletin, error) {
		settings := site.Settings(tx)
		d := bulletin{Alert: a, Site: settings.Name, Text: fmt.Sprintf("[%s] %s: %s", settings.Name, a.Title, a.Detail), to: h.To}
		if settings.PublicURL != "" {
			d.URL = settings.PublicURL + "/console"
		}
		for _, user := range site.Administrators(tx) {
			if len(h.To) == 0 && identity.HasEmail(tx, user) {
				d.to = append(d.to, identity.ContactOf(tx, user).Email)
			}
		}
		return d, nil
	})
}

// SendMail sends an alert by e-mail, and returns to how many. A repeat has the same Message-ID.
func (h Herald) SendMail(ctx context.Context, key string, a alert.Alert) (sent int, _ error) {
	if h.Mail == nil {
		return 0, nil
	}
	d, err := h.word(a)
	var rejection error
	for _, to := range d.to {
		letter := mail.Letter{To: to, Subject: fmt.Sprintf("[%s] %s", d.Site, a.Title), Body: a.Detail + "\n\n" + d.URL + "\n", ID: key}
		switch failure := h.Mail.Send(ctx, letter); {
		case failure == nil:
			sent++
		case errors.Is(failure, mail.ErrRejected):
			rejection = errors.Join(failure, ErrHopeless)
		default:
			err = failure
		}
	}
	if err == nil {
		err = rejection
	}
	return sent, err
}

// Post sends an alert to the webhook, if there is one. Its errors leave out the address, which may hold a secret.
func (h Herald) Post(ctx context.Context, key string, a alert.Alert) error {
	if h.Webhook == "" {
		return nil
	}
	d, err := h.word(a)
	if err != nil {
		return err
	}
	body, err := json.Marshal(d)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, h.Webhook, bytes.NewReader(body))
	if err != nil {
		return fmt.Errorf("the webhook's address is not one: %w", ErrHopeless)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Idempotency-Key", key)
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("reach the webhook: %w", failure.Err)
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("the webhook answered %d", response.StatusCode)
	}
	return nil
}
