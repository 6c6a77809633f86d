package app

import (
	"context"

	"storyhall/internal/mail"
)

// MailFlags say how the site sends e-mail.
type MailFlags struct {
	SMTP     string `name:"smtp" placeholder:"URL" help:"The mail server: smtps://user:password@host, or smtp://… for STARTTLS. Prefer the variable to the flag. Without it no e-mail is sent."`
	MailFrom string `placeholder:"ADDRESS" help:"Who e-mail comes from, such as 'Storyhall <hall@example.com>'."`
}

// openMail leaves s.mail nil on a site that has no mail server.
func (s *site) openMail(context.Context) (err error) {
	if s.SMTP != "" {
		s.mail, err = mail.New(s.SMTP, s.MailFrom)
	}
	return blame("--smtp, --mail-from", err)
}
