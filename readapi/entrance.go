package readapi

import (
	"net/http"
	"slices"

	"storyhall/internal/access"
	"storyhall/internal/httpapi"
	"storyhall/internal/limit"
)

// Entrance is how the site lets people in.
type Entrance struct {
	Ways     []string `json:"ways"`
	OIDCName string   `json:"oidc_name,omitempty" doc:"What to call the OpenID Connect provider"`

	Limits  *limit.Limiter `json:"-"`
	Limited bool           `json:"-"` // whether rate limits are on
}

// Offers reports whether the site has any of these ways in.
func (e Entrance) Offers(ways ...string) bool {
	return slices.ContainsFunc(ways, func(way string) bool { return slices.Contains(e.Ways, way) })
}

// Captcha is five digits to read or hear.
type Captcha struct {
	ID       string `json:"id" doc:"Send it, a space and the digits as Storyhall-Captcha, with the request that was refused"`
	ImageURL string `json:"image_url"`
	AudioURL string `json:"audio_url"`
}

type oneCaptcha struct {
	ID string `path:"id" maxLength:"200"`
}

// Routes serves the ways in, and captchas.
func (e Entrance) Routes(api *API) {
	Get(api, "GET /ways", "The ways in that the site offers", access.Anyone, func(*Query, None) (Entrance, error) { return e, nil })
	Get(api, "GET /captchas/new", "A new captcha", access.Anyone, func(*Query, None) (Captcha, error) {
		id, err := e.Limits.NewCaptcha()
		at := httpapi.Prefix + "/captchas/" + id
		return Captcha{id, at + "/image", at + "/audio"}, err
	})
	Stream(api, "GET /captchas/{id}/image", "A captcha to read", access.Anyone, "image/png", func(w http.ResponseWriter, _ *Query, in oneCaptcha) error {
		return e.writeCaptcha(w, in.ID, "")
	})
	Stream(api, "GET /captchas/{id}/audio", "A captcha to hear", access.Anyone, "audio/wav", func(w http.ResponseWriter, q *Query, in oneCaptcha) error {
		return e.writeCaptcha(w, in.ID, httpapi.Language(q.HTTP))
	})
}

func (e Entrance) writeCaptcha(w http.ResponseWriter, id, spokenIn string) error {
	captcha, err := e.Limits.Captcha(id, spokenIn)
	if err == nil {
		_, _ = captcha.WriteTo(w) // a client that has left needs no answer
	}
	return err
}
