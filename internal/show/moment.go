package show

import (
	"time"

	"storyhall/internal/problem"
)

// WallClock is the layout of a time that is given without its offset, as a browser's form gives it.
const WallClock = "2006-01-02T15:04"

// Moment is a time as somebody gave it: in RFC 3339, or without an offset for what the venue's clocks show.
type Moment string

// In returns the instant, which is zero for an empty moment. An hour that comes twice, as clocks go back, is ambiguous
// unless it is the one that was saved before.
func (m Moment) In(zone *time.Location, saved time.Time) (time.Time, error) {
	if m == "" {
		return time.Time{}, nil
	} else if t, err := time.Parse(time.RFC3339, string(m)); err == nil && t.UTC().Year() < 3000 && t.Year() > 1 {
		return t.UTC().Truncate(time.Millisecond), nil
	}
	for _, layout := range []string{WallClock, WallClock + ":05"} {
		reads := func(t time.Time) bool { return t.In(zone).Format(layout) == string(m) }
		switch t, err := time.ParseInLocation(layout, string(m), zone); {
		case err != nil || t.Year() >= 3000:
		case !saved.IsZero() && reads(saved):
			return saved, nil
		case !reads(t):
			return t, problem.ErrInvalid.Withf("The clocks in %s skip %s.", zone, m)
		case reads(t.Add(time.Hour)) || reads(t.Add(-time.Hour)):
			return t, problem.ErrInvalid.Withf("The clocks in %s show %s twice. Give its offset, or another time.", zone, m)
		default:
			return t.UTC(), nil
		}
	}
	return time.Time{}, problem.ErrInvalid.Withf("“%s” is not a time such as 2027-03-28T19:30:00+08:00.", m)
}
