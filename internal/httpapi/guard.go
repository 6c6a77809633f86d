package httpapi

import (
	"context"
	"net/http"

	"storyhall/internal/problem"
)

var (
	errMethod      = problem.New(http.StatusMethodNotAllowed, "method_not_allowed", "This address does not take that method.")
	errCrossOrigin = problem.New(http.StatusForbidden, "cross_origin", "Another site's page may not change things here.")

	origins = http.NewCrossOriginProtection()
	noSniff = []string{"nosniff"}
)

// guard keeps browsers from acting for other sites, and from taking an answer for another type than it is.
// It also finds who the client is, and turns away one who asks too much.
func (a *API) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header()["X-Content-Type-Options"] = noSniff
		if origins.Check(r) != nil {
			a.Refuse(w, r, errCrossOrigin)
			return
		}
		a.Proxies.resolve(r)
		if a.Locate != nil {
			r = r.WithContext(context.WithValue(r.Context(), regionKey{}, a.Locate(Address(r))))
		}
		if a.Gate != nil {
			if err := a.Gate(r); err != nil {
				a.Refuse(w, r, err)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}
