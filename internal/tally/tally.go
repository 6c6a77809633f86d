// Package tally tells a day's first download of a track by one person from their repeats. What tells people apart
// is kept for two days in the views' store, which nodes share, and never reaches the log.
package tally

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"storyhall/events"
	"storyhall/internal/ids"
	"storyhall/internal/store"
)

// Hit is one request for a track's audio.
type Hit struct {
	Day          string // such as 2027-01-31
	Album, Track string
	Mark         string // a keyed digest of the day, the track and who asked
}

// Totals are how many different marks some tracks have had in one tally. A tally lasts a day, or until the store is deleted.
type Totals struct {
	Tally, Day string
	Tracks     []events.Downloads
}

// Add counts hits, and returns the totals of their tracks. Adding a hit again changes nothing.
func Add(ctx context.Context, s store.Store, hits []Hit) (all []Totals, err error) {
	byDay := map[string][]Hit{}
	for _, hit := range hits {
		byDay[hit.Day] = append(byDay[hit.Day], hit)
	}
	for _, day := range slices.Sorted(maps.Keys(byDay)) {
		totals, err := addDay(ctx, s, day, byDay[day])
		if err != nil {
			return nil, err
		}
		all = append(all, totals)
	}
	return all, nil
}

func addDay(ctx context.Context, s store.Store, day string, hits []Hit) (Totals, error) {
	date, err := time.Parse(time.DateOnly, day)
	if err != nil {
		return Totals{}, err
	}
	// Days take turns at two spaces, so each clears the day before yesterday.
	p := page{ctx: ctx, store: s, space: "tally-" + strconv.FormatInt(date.Unix()/(24*60*60)%2, 10), written: map[string]string{}}
	from, err := s.Checkpoint(ctx, p.space)
	if err == nil && p.get("day") != day && p.err == nil {
		if err = s.Drop(ctx, p.space); err == nil {
			from, err = s.Checkpoint(ctx, p.space)
		}
		p.written["day"], p.written["id"] = day, ids.New(date)
	}
	if err != nil {
		return Totals{}, err
	}
	totals, tracks := Totals{Tally: p.get("id"), Day: day}, map[string]events.Downloads{}
	for _, hit := range hits {
		count, _ := strconv.Atoi(p.get("total/" + hit.Track)) // none yet is 0
		if p.get("mark/"+hit.Mark) == "" {
			count++
			p.written["mark/"+hit.Mark], p.written["total/"+hit.Track] = "1", strconv.Itoa(count)
		}
		tracks[hit.Track] = events.Downloads{Album: hit.Album, Track: hit.Track, Count: count}
	}
	if totals.Tracks = slices.Collect(maps.Values(tracks)); p.err != nil {
		return totals, p.err
	}
	var changes []store.Change
	for key, value := range p.written {
		changes = append(changes, store.Change{Key: key, Value: []byte(value)})
	}
	to := from
	to.Position++
	return totals, s.Apply(ctx, p.space, from, to, changes)
}

// page is a space, with what is about to be written to it.
type page struct {
	ctx     context.Context
	store   store.Store
	space   string
	written map[string]string
	err     error
}

func (p *page) get(key string) string {
	if value, ok := p.written[key]; ok || p.err != nil {
		return value
	}
	var value []byte
	value, p.err = p.store.Get(p.ctx, p.space, key)
	return string(value)
}
