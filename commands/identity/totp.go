package identity

import (
	"bytes"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"image/png"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/pquerna/otp/hotp"
	"github.com/pquerna/otp/totp"

	"storyhall/commands"
	"storyhall/commands/site"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/limit"
	"storyhall/internal/problem"
	"storyhall/internal/vault"
)

// The refusals about the second factor.
var (
	ErrOTPRequired = problem.New(http.StatusUnauthorized, "otp_required", "Give the code from your authenticator app, or a recovery code.")
	ErrWrongOTP    = problem.New(http.StatusUnauthorized, "wrong_otp", "That code is wrong, or has been used. Wait for the next one.")
	ErrTOTPOn      = problem.New(http.StatusConflict, "totp_on", "Two-step verification is already on.")
)

const (
	stepSeconds, otpDigits        = 30, 6
	recoveryCodes, recoveryLength = 10, 16
	otpTries, otpTriesWindow      = 10, time.Hour
)

// TOTPSecret is for an authenticator app. It does nothing until it is sent back with a code.
type TOTPSecret struct {
	Secret string `json:"secret"`
	URI    string `json:"uri"`
	QRCode string `json:"qr_code" doc:"A data URL"`
}

func newTOTPSecret(r *commands.Request, _ struct{}) (commands.Decision[TOTPSecret], error) {
	var label totp.GenerateOpts
	err := r.Read(func(tx *commands.Tx) error {
		label = totp.GenerateOpts{Issuer: site.Settings(tx).Name, AccountName: ContactOf(tx, tx.Actor.ID).Name}
		return nil
	})
	if err != nil {
		return nil, err
	}
	key, err := totp.Generate(label)
	if err != nil {
		return nil, err
	}
	var picture bytes.Buffer
	code, err := key.Image(400, 400)
	if err == nil {
		err = png.Encode(&picture, code)
	}
	secret := TOTPSecret{key.Secret(), key.URL(), "data:image/png;base64," + base64.StdEncoding.EncodeToString(picture.Bytes())}
	return func(*commands.Tx) (TOTPSecret, error) { return secret, nil }, err
}

// EnableTOTP turns the second factor on.
type EnableTOTP struct {
	Confirmation
	Secret commands.Credential `json:"secret" pattern:"^[A-Z2-7]{32}$" doc:"From POST /me/totp-secrets"`
	OTP    commands.Credential `json:"otp" maxLength:"64" doc:"The code that the app shows now"`
}

// Recovery is the codes that each stand in once for a lost authenticator. They are shown this once.
type Recovery struct {
	Codes []string `json:"recovery_codes"`
}

func (a Accounts) enableTOTP(r *commands.Request, c EnableTOTP) (commands.Decision[Recovery], error) {
	var recovery Recovery
	factor := events.SecondFactor{Secret: string(c.Secret)}
	for range recoveryCodes {
		code := strings.ToLower(rand.Text()[:recoveryLength])
		recovery.Codes = append(recovery.Codes, code[:4]+"-"+code[4:8]+"-"+code[8:12]+"-"+code[12:])
		factor.RecoveryHashes = append(factor.RecoveryHashes, access.SessionID(code))
	}
	confirmed, err := a.confirm(r, c.Password, passwordOrFreshLogin)
	enable := confirmed(func(tx *commands.Tx) error { return AddFactor(tx, factor, c.OTP) })
	return func(tx *commands.Tx) (Recovery, error) {
		_, err := enable(tx)
		return recovery, err
	}, err
}

// AddFactor turns the actor's second factor on, and ends the sessions that were made without it.
func AddFactor(tx *commands.Tx, factor events.SecondFactor, otp commands.Credential) error {
	user := tx.Actor.ID
	if Users.Get(tx, user).Factor != "" {
		return ErrTOTPOn
	}
	tx.Emit(user, events.TOTPEnabled{Factor: vault.Seal(tx, user, factor)})
	if err := secondFactor(tx, otp); err != nil {
		return err
	}
	return EndOtherSessions(tx, struct{}{})
}

// DisableTOTP turns the second factor off.
type DisableTOTP struct {
	OTP commands.Credential `json:"otp" maxLength:"64" doc:"From the app, or a recovery code"`
}

func (a Accounts) disableTOTP(r *commands.Request, c DisableTOTP) (commands.Decision[commands.Done], error) {
	var user string
	if err := r.Read(func(tx *commands.Tx) error { user = tx.Actor.ID; return nil }); err != nil {
		return nil, err
	}
	wasRight, err := a.tryOTP(r, user, c.OTP)
	r.Accepted = func(http.ResponseWriter) { wasRight() }
	return perform(func(tx *commands.Tx) error {
		if err := secondFactor(tx, c.OTP); err != nil {
			return err
		}
		return RemoveTOTP(tx, OneUser{user})
	}), err
}

// RemoveTOTP removes a user's second factor.
func RemoveTOTP(tx *commands.Tx, c OneUser) error {
	p, found := Users.Find(tx, c.ID)
	if !found {
		return ErrNoSuchUser
	}
	if p.Factor != "" {
		tx.Emit(c.ID, events.TOTPDisabled{})
	}
	return nil
}

// tryOTP counts a try at an app's code, which only somebody with the first factor gets to make. Recovery codes are
// too long to guess, so they are not counted and still let the owner in.
func (a Accounts) tryOTP(r *commands.Request, user string, otp commands.Credential) (wasRight func(), err error) {
	if len(digitsAsTyped(otp)) != otpDigits {
		return func() {}, nil
	}
	add := func(n int) limit.Window {
		return a.Limits.Counter.Add(r.Context(), "otp "+user, n, a.Writer.Now(), otpTriesWindow)
	}
	if tries := add(1); tries.Count > otpTries {
		return nil, limit.ErrLimited.After(tries.Ends.Sub(a.Writer.Now()))
	}
	return func() { add(-1) }, nil
}

// secondFactor spends a code of the actor's, if they need one. An app's clock may be one step off.
func secondFactor(tx *commands.Tx, otp commands.Credential) error {
	p, typed := Users.Get(tx, tx.Actor.ID), strings.ToLower(digitsAsTyped(otp))
	switch {
	case p.Factor == "":
		return nil
	case typed == "":
		return ErrOTPRequired
	}
	factor, now := p.Factor.Open(tx), tx.Now.Unix()/stepSeconds
	for step := max(now-1, p.LastStep+1); step <= now+1; step++ {
		if code, err := hotp.GenerateCode(factor.Secret, uint64(step)); err == nil && subtle.ConstantTimeCompare([]byte(code), []byte(typed)) == 1 {
			tx.Emit(tx.Actor.ID, events.TOTPUsed{Step: step})
			return nil
		}
	}
	if i := slices.Index(factor.RecoveryHashes, access.SessionID(typed)); i >= 0 && !slices.Contains(p.UsedRecovery, i) {
		tx.Emit(tx.Actor.ID, events.RecoveryCodeUsed{Index: i})
		return nil
	}
	return ErrWrongOTP
}
