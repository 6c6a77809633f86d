package identity

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math/big"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"storyhall/commands"
	"storyhall/commands/site"
	"storyhall/events"
	"storyhall/internal/aliyun"
	"storyhall/internal/httpapi"
	"storyhall/internal/limit"
	"storyhall/internal/mail"
	"storyhall/internal/person"
	"storyhall/internal/problem"
)

// The refusals about codes.
var (
	ErrWrongCode   = problem.New(http.StatusUnauthorized, "wrong_code", "That code is wrong, used or too old. After five tries, ask for another.")
	ErrUnreachable = problem.New(http.StatusUnprocessableEntity, "recipient_unreachable", "No code can be sent there.")
)

const sendPatience = 20 * time.Second

var codeLetters = map[string]struct{ subject, body string }{
	"en": {"Your code for %s", "Your code for %s is %s.\n\nIt works once, for ten minutes. Give it to nobody. If you did not ask for it, ignore this letter.\n"},
	"zh": {"%s 验证码", "你在 %s 的验证码是 %s。\n\n验证码十分钟内有效，只能使用一次，请勿告诉他人。如果不是你本人操作，请忽略这封邮件。\n"},
}

// Codes is the way in by a code that is sent by e-mail or SMS.
type Codes struct {
	Mail *mail.Sender // nil without a mail server
	SMS  *aliyun.SMS  // nil without an account
	// Countries are the calling codes to which the site pays for messages.
	Countries []string
	Limits    *limit.Limiter

	waiting oneTimes
}

// Open returns the way, with no code sent yet.
func (c Codes) Open() Codes {
	c.waiting = newOneTimes()
	return c
}

// AskForCode asks for a code. The answer is the same whether or not the recipient has an account.
type AskForCode struct {
	To string `json:"to" maxLength:"254" doc:"An e-mail address or a phone number"`
}

// ask gives each asker a code of their own, so that nobody else's guesses use up its tries.
func (c Codes) ask(r *commands.Request, ask AskForCode) (commands.Decision[commands.Created], error) {
	way, to, err := person.Recipient(ask.To)
	switch {
	case err != nil:
		return nil, err
	case way == person.Email && c.Mail == nil || way == person.Phone && c.SMS == nil:
		return nil, ErrWayClosed
	case way == person.Phone && !slices.ContainsFunc(c.Countries, func(country string) bool { return strings.HasPrefix(to, "+"+strings.TrimPrefix(country, "+")) }):
		return nil, ErrUnreachable.Withf("This site sends no messages to that country.")
	}
	var siteName string
	if err := r.Read(func(tx *commands.Tx) error { siteName = site.Settings(tx).Name; return nil }); err != nil {
		return nil, err
	}
	number, err := rand.Int(rand.Reader, big.NewInt(1e6))
	if err == nil {
		err = c.Limits.Take(r.HTTP, limit.Codes, to)
	}
	if err != nil {
		return nil, err
	}
	id, code := rand.Text(), fmt.Sprintf("%06d", number)
	ctx, cancel := context.WithTimeout(r.Context(), sendPatience)
	defer cancel()
	if way == person.Phone {
		err = c.SMS.Send(ctx, to, code)
	} else {
		words := codeLetters[httpapi.Language(r.HTTP)]
		err = c.Mail.Send(ctx, mail.Letter{To: to, Subject: fmt.Sprintf(words.subject, siteName), Body: fmt.Sprintf(words.body, siteName, code)})
	}
	switch {
	case errors.Is(err, mail.ErrRejected) || errors.Is(err, aliyun.ErrBadNumber):
		return nil, ErrUnreachable
	case errors.Is(err, aliyun.ErrTooOften):
		return nil, limit.ErrLimited.After(time.Hour)
	case err != nil:
		return nil, providerFailed(r, way, err)
	}
	c.waiting.keep(r, id, code, Proof{Way: way, Handle: events.Handle{ID: to}})
	return func(*commands.Tx) (commands.Created, error) { return commands.Created{ID: id}, nil }, nil
}

// Prove implements Way.
func (c Codes) Prove(r *commands.Request, shown Credentials, _ Purpose) (Proof, error) {
	proof, ok := c.waiting.spend(r, shown.CodeID, digitsAsTyped(shown.Code))
	if !ok {
		return Proof{}, ErrWrongCode
	}
	return proof, nil
}

// digitsAsTyped drops the spaces, dashes and full-width forms with which people type codes.
func digitsAsTyped(code commands.Credential) string {
	return strings.NewReplacer(" ", "", "-", "").Replace(strings.TrimSpace(norm.NFKC.String(string(code))))
}
