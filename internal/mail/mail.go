// Package mail sends e-mail through the operator's SMTP server.
package mail

import (
	"context"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"net/url"
	"strconv"

	gomail "github.com/wneessen/go-mail"
)

// ErrRejected says that the server will never take the letter, as when there is no such mailbox.
var ErrRejected = errors.New("the mail server rejected the letter")

// Letter is one e-mail, in plain text.
type Letter struct {
	To, Subject, Body string
	// ID, if set, makes the Message-ID, by which mailboxes drop a letter that was sent twice.
	ID string
}

// Sender sends letters.
type Sender struct {
	from    *netmail.Address
	host    string
	options []gomail.Option
}

// New returns a sender for a server such as smtps://user:password@host. With smtp:// it insists on STARTTLS,
// unless the host is this machine or the URL ends in ?tls=off.
func New(server, from string) (*Sender, error) {
	u, err := url.Parse(server)
	if err != nil || u.Hostname() == "" || u.Scheme != "smtp" && u.Scheme != "smtps" {
		return nil, errors.New("the mail server must look like smtps://user:password@host or smtp://host:587")
	}
	s := &Sender{host: u.Hostname()}
	if s.from, err = netmail.ParseAddress(from); err != nil {
		return nil, fmt.Errorf("the sender must look like Storyhall <hall@example.com>, not %q", from)
	}
	port, login := 587, gomail.SMTPAuthAutoDiscover
	switch {
	case u.Scheme == "smtps":
		port, s.options = 465, append(s.options, gomail.WithSSL())
	case u.Query().Get("tls") == "off" || s.host == "localhost" || net.ParseIP(s.host).IsLoopback():
		login, s.options = gomail.SMTPAuthPlainNoEnc, append(s.options, gomail.WithTLSPolicy(gomail.NoTLS))
	}
	if given, err := strconv.Atoi(u.Port()); err == nil {
		port = given
	}
	s.options = append(s.options, gomail.WithPort(port))
	if password, ok := u.User.Password(); ok {
		s.options = append(s.options, gomail.WithSMTPAuth(login), gomail.WithUsername(u.User.Username()), gomail.WithPassword(password))
	}
	_, err = gomail.NewClient(s.host, s.options...)
	return s, err
}

// Send hands a letter to the server. Its errors never hold the address, so they may be logged.
func (s *Sender) Send(ctx context.Context, l Letter) error {
	m := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	m.FromMailAddress(s.from)
	if m.To(l.To) != nil {
		return fmt.Errorf("%w: its address is not one", ErrRejected)
	}
	m.Subject(l.Subject)
	m.SetBodyString(gomail.TypeTextPlain, l.Body)
	if l.ID != "" {
		m.SetMessageIDWithValue(l.ID + "@" + s.host)
	}
	client, err := s.dial(ctx)
	if err != nil {
		return err
	}
	defer client.Close()
	return withoutAddress(client.Send(m))
}

func withoutAddress(err error) error {
	failure, ok := errors.AsType[*gomail.SendError](err)
	switch {
	case !ok:
		return err
	case failure.Reason == gomail.ErrSMTPRcptTo && failure.ErrorCode() >= 500:
		return fmt.Errorf("%w with code %d", ErrRejected, failure.ErrorCode())
	}
	return fmt.Errorf("the mail server failed at %s, with code %d", failure.Reason, failure.ErrorCode())
}
