// Package searches is what a listener has searched for lately, in the open.
package searches

import (
	"slices"
	"time"
)

// Kept is how many searches of a listener are kept.
const Kept = 20

// Search is one search.
type Search struct {
	Text string    `json:"text"`
	At   time.Time `json:"searched_at"`
}

// Signal is a listener's searches that have not reached the log yet.
type Signal struct {
	User     string
	Searches []Search
}

// Latest returns the last searches after a time, the latest first, and each text once.
func Latest(after time.Time, searches ...Search) []Search {
	latest := make([]Search, 0, len(searches))
	for _, s := range slices.SortedFunc(slices.Values(searches), func(a, b Search) int { return b.At.Compare(a.At) }) {
		// Events tell the time only to the millisecond.
		if s.At.Truncate(time.Millisecond).After(after) && len(latest) < Kept && !slices.ContainsFunc(latest, func(later Search) bool { return later.Text == s.Text }) {
			latest = append(latest, s)
		}
	}
	return latest
}
