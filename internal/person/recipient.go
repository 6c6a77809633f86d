package person

import (
	"net/http"
	"net/mail"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"storyhall/internal/problem"
)

// ErrBadRecipient refuses what no code can be sent to.
var ErrBadRecipient = problem.New(http.StatusUnprocessableEntity, "bad_recipient",
	"Give an e-mail address or a phone number. A number outside mainland China starts with + and its country's code.")

var (
	phonePunctuation = strings.NewReplacer(" ", "", "-", "", "‐", "", "–", "", "(", "", ")", "", ".", "")
	mainlandNumber   = regexp.MustCompile(`^(?:\+86|0086|86)?(1[3-9]\d{9})$`)
	foreignNumber    = regexp.MustCompile(`^(?:\+|00)([1-9]\d{6,14})$`)
)

// Recipient reads an e-mail address or a phone number as people type them. It returns the way, Email or Phone, and
// the one spelling: an address in lower case, a number in E.164.
func Recipient(typed string) (way, to string, err error) {
	to = strings.ToLower(strings.TrimSpace(norm.NFKC.String(typed)))
	if strings.Contains(to, "@") {
		if address, err := mail.ParseAddress(to); err != nil || address.Address != to {
			return "", "", ErrBadRecipient
		}
		return Email, to, nil
	}
	to = phonePunctuation.Replace(strings.Replace(to, "(0)", "", 1))
	if number := mainlandNumber.FindStringSubmatch(to); number != nil {
		return Phone, "+86" + number[1], nil
	}
	if number := foreignNumber.FindStringSubmatch(to); number != nil && !strings.HasPrefix(number[1], "86") {
		return Phone, "+" + number[1], nil
	}
	return "", "", ErrBadRecipient
}
