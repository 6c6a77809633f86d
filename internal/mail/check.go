package mail

import (
	"context"
	"fmt"

	gomail "github.com/wneessen/go-mail"
)

// Check logs in to the server, and sends nothing.
func (s *Sender) Check(ctx context.Context) error {
	client, err := s.dial(ctx)
	if err != nil {
		return err
	}
	return client.Close()
}

func (s *Sender) dial(ctx context.Context) (*gomail.Client, error) {
	client, err := gomail.NewClient(s.host, s.options...)
	if err != nil {
		return nil, err
	}
	if err := client.DialWithContext(ctx); err != nil {
		return nil, fmt.Errorf("reach the mail server: %w", err)
	}
	return client, nil
}
