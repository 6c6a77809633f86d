// Package legal names the pages that the operator writes.
package legal

import (
	"net/http"

	"storyhall/internal/problem"
)

// ErrNoSuchPage is also the answer about a page that has not been written.
var ErrNoSuchPage = problem.New(http.StatusNotFound, "no_such_page", "There is no such page.")

var (
	// Pages are all of them, in the order of the footer.
	Pages = []string{"terms", "privacy", "refunds", "contact"}
	// Binding are those that one accepts by signing up.
	Binding = Pages[:3]
)
