package geo

import (
	"math"
	"strconv"
	"strings"

	"storyhall/internal/problem"
)

// Rank is where a place comes in an answer: by its distance, and then by its id. So a page that starts after a rank
// neither repeats nor skips, whatever has been added or removed.
type Rank struct {
	gap float64
	id  string
}

func (r Rank) before(other Rank) bool {
	return r.gap < other.gap || r.gap == other.gap && r.id < other.id
}

// Metres returns the distance along the great circle.
func (r Rank) Metres() float64 { return 2 * earthRadiusM * math.Asin(min(1, math.Sqrt(r.gap)/2)) }

// Cursor spells the rank exactly.
func (r Rank) Cursor() string { return strconv.FormatUint(math.Float64bits(r.gap), 36) + "-" + r.id }

// ParseCursor undoes Cursor. An empty one ranks before every place.
func ParseCursor(cursor string) (Rank, error) {
	if cursor == "" {
		return Rank{}, nil
	}
	gap, id, _ := strings.Cut(cursor, "-")
	bits, err := strconv.ParseUint(gap, 36, 63)
	if err != nil || id == "" {
		return Rank{}, problem.ErrInvalid.Withf("The cursor must be the next_cursor of the page before.")
	}
	return Rank{math.Float64frombits(bits), id}, nil
}
