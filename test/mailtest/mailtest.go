// Package mailtest runs a real SMTP server on this machine, and keeps the letters that it takes.
package mailtest

import (
	"errors"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	netmail "net/mail"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/require"

	"storyhall/internal/mail"
)

// From is the site's own address.
const From = "Storyhall <hall@example.com>"

// Server is a running SMTP server. It asks for a login, and knows no mailbox whose name starts with "nobody".
type Server struct {
	URL string

	t       testing.TB
	mu      sync.Mutex
	letters []mail.Letter
	busy    int
}

// Start runs a server until the test ends.
func Start(t testing.TB) *Server {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	s := &Server{URL: "smtp://hall:secret@" + listener.Addr().String(), t: t}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &session{server: s}, nil }))
	server.AllowInsecureAuth = true
	go func() { _ = server.Serve(listener) }() // it ends with the listener
	t.Cleanup(func() { _ = server.Close() })
	return s
}

// Flags returns the flags that make a site send its mail here.
func (s *Server) Flags() []string { return []string{"--smtp", s.URL, "--mail-from", From} }

// Busy has the server turn the next n letters away for now.
func (s *Server) Busy(n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.busy = n
}

// Await waits for a letter to an address, and takes the oldest out of the mailbox.
func (s *Server) Await(to string) (letter mail.Letter) {
	s.t.Helper()
	require.Eventually(s.t, func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		i := slices.IndexFunc(s.letters, func(l mail.Letter) bool { return l.To == to })
		if i >= 0 {
			letter = s.letters[i]
			s.letters = slices.Delete(s.letters, i, i+1)
		}
		return i >= 0
	}, time.Minute, 5*time.Millisecond, "no letter came for %s", to)
	return letter
}

type session struct {
	server   *Server
	loggedIn bool
	to       string
}

func (*session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (c *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if c.loggedIn = user == "hall" && password == "secret"; !c.loggedIn {
			return errors.New("wrong password")
		}
		return nil
	}), nil
}

func (c *session) Mail(string, *smtp.MailOptions) error {
	if !c.loggedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (c *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	switch c.to = to; {
	case strings.HasPrefix(to, "nobody"):
		return &smtp.SMTPError{Code: 550, Message: "no mailbox " + to}
	case c.server.busy > 0:
		c.server.busy--
		return &smtp.SMTPError{Code: 451, Message: "try " + to + " later"}
	}
	return nil
}

func (c *session) Data(r io.Reader) error {
	message, err := netmail.ReadMessage(r)
	if err != nil {
		return err
	}
	subject, badSubject := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	body, badBody := io.ReadAll(quotedprintable.NewReader(message.Body))
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	c.server.letters = append(c.server.letters, mail.Letter{
		To: c.to, Subject: subject, Body: strings.ReplaceAll(string(body), "\r\n", "\n"), ID: message.Header.Get("Message-ID"),
	})
	return errors.Join(badSubject, badBody)
}

func (*session) Reset()        {}
func (*session) Logout() error { return nil }
