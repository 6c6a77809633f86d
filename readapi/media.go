package readapi

import (
	"errors"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"time"

	"storyhall/internal/media"
	"storyhall/internal/problem"
)

// ErrBadLink refuses an address of private media that we did not sign, or that has expired.
var ErrBadLink = problem.New(http.StatusForbidden, "link_expired", "This link is wrong or has expired.")

// Media serves stored files: public ones to anyone, and the others through signed links alone.
func Media(api *API, files media.Store, links media.Links) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		key := strings.TrimPrefix(r.URL.Path, media.Path)
		caching := "public, max-age=31536000, immutable"
		if !strings.HasPrefix(key, media.PublicPrefix) || path.Clean(key) != key {
			if caching = "private, max-age=3600"; !links.Admit(key, r.URL.Query(), api.Now()) {
				api.Refuse(w, r, ErrBadLink)
				return
			}
		}
		file, _, err := files.Open(r.Context(), key)
		if errors.Is(err, fs.ErrNotExist) {
			err = problem.ErrNotFound
		}
		if err != nil {
			api.Refuse(w, r, err)
			return
		}
		defer file.Close()
		h := w.Header()
		h.Set("Content-Type", media.Type(key))
		h.Set("Cache-Control", caching)
		h.Set("Etag", `"`+key+`"`)
		http.ServeContent(w, r, "", time.Time{}, file)
	}
}
