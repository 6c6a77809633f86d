package limit

import (
	"crypto/rand"
	"crypto/sha256"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/dchest/captcha"
	"golang.org/x/text/unicode/norm"

	"storyhall/internal/problem"
	"storyhall/internal/vault"
)

// CaptchaHeader carries a captcha's id, a space and its answer. One captcha is good for one try.
const CaptchaHeader = "Storyhall-Captcha"

const (
	captchaLife   = 5 * time.Minute
	captchaDigits = 5
)

// The refusals about captchas.
var (
	ErrCaptchaRequired = problem.New(http.StatusTooManyRequests, "captcha_required", "Solve a captcha to go on.")
	ErrCaptchaWrong    = problem.New(http.StatusTooManyRequests, "captcha_wrong", "Those were not the digits, or the captcha has expired.")
)

// Nothing is stored for a captcha until it is answered: its digits follow from its id and the site's secret.
type captchaClaims struct {
	Nonce   string `json:"n"`
	Expires int64  `json:"e"`
}

// NewCaptcha returns the id of a new captcha.
func (l *Limiter) NewCaptcha() (string, error) {
	return l.Vault.Signer("captcha").Sign(captchaClaims{rand.Text(), l.Now().Add(captchaLife).Unix()})
}

// CaptchaAnswer returns the digits of a captcha.
func CaptchaAnswer(v *vault.Vault, id string) string {
	hash := sha256.Sum256([]byte(v.Signer("captcha answer").Digest(id)))
	digits := hash[:captchaDigits]
	for i := range digits {
		digits[i] = '0' + digits[i]%10
	}
	return string(digits)
}

func (l *Limiter) live(id string, now time.Time) bool {
	var claims captchaClaims
	return l.Vault.Signer("captcha").Verify(id, &claims) && now.Unix() < claims.Expires
}

// Captcha returns a captcha as a PNG picture or, given a language, spoken in a WAV file.
func (l *Limiter) Captcha(id, spokenIn string) (io.WriterTo, error) {
	if !l.live(id, l.Now()) {
		return nil, problem.ErrNotFound
	}
	digits := []byte(CaptchaAnswer(l.Vault, id))
	for i := range digits {
		digits[i] -= '0'
	}
	if spokenIn != "" {
		return captcha.NewAudio(id, digits, spokenIn), nil
	}
	return captcha.NewImage(id, digits, captcha.StdWidth, captcha.StdHeight), nil
}

// checkCaptcha refuses a request whose captcha is wrong, so that whatever comes after it can go by the header alone.
func (l *Limiter) checkCaptcha(r *http.Request, now time.Time) error {
	if !solved(r) {
		return nil
	}
	id, answer, _ := strings.Cut(r.Header[CaptchaHeader][0], " ")
	if !l.live(id, now) || l.Counter.Add(r.Context(), id, 1, now, captchaLife).Count > 1 ||
		strings.TrimSpace(norm.NFKC.String(answer)) != CaptchaAnswer(l.Vault, id) {
		return ErrCaptchaWrong
	}
	return nil
}

func solved(r *http.Request) bool { return r.Header[CaptchaHeader] != nil }
