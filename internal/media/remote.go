package media

import (
	"context"
	"net/http"
	"path"
	"time"
)

// Remote is a store on another origin, with the site's own links for what its URLs can't do. A presigned URL is for
// GET alone, while podcast apps first follow a redirect with HEAD; and a page may read a transcript only from the site.
type Remote struct {
	Store
	Links Links
}

type headKey struct{}

// NoteHeads lets Remote know that a link is for a HEAD request.
func NoteHeads(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodHead {
			r = r.WithContext(context.WithValue(r.Context(), headKey{}, true))
		}
		next.ServeHTTP(w, r)
	})
}

// URL implements Store.
func (r Remote) URL(ctx context.Context, key string, expires time.Time) (string, error) {
	if ctx.Value(headKey{}) != nil || path.Ext(key) == ".vtt" {
		return r.Links.Sign(key, expires), nil
	}
	return r.Store.URL(ctx, key, expires)
}
