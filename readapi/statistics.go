package readapi

import (
	"storyhall/internal/access"
	"storyhall/projections/catalog"
	"storyhall/projections/community"
	"storyhall/projections/listening"
)

// LastDays chooses the days, up to today, of an album's or a track's figures.
type LastDays struct {
	ByID
	Days int `query:"days" minimum:"1" maximum:"366" doc:"30 by default"`
}

// DayFigures are the figures of one of the site's calendar days.
type DayFigures struct {
	Day string `json:"day" format:"date"`
	listening.Figures
}

// Statistics are the figures of an album or a track.
type Statistics struct {
	AlbumID string            `json:"album_id"`
	Title   string            `json:"title"`
	Total   listening.Figures `json:"total" doc:"Since it began"`
	Period  listening.Figures `json:"period" doc:"The sum of the days"`
	Days    []DayFigures      `json:"days" doc:"Oldest first, with none left out"`
}

// AlbumStatistics returns an album's figures, for its staff.
func AlbumStatistics(q *Query, in LastDays) (Statistics, error) {
	title, err := admitToFigures(q, in.ID)
	if err != nil {
		return Statistics{}, err
	}
	return statistics(q, in.ID, title, in), nil
}

// TrackStatistics returns a track's figures, for its album's staff.
func TrackStatistics(q *Query, in LastDays) (Statistics, error) {
	t, _, _, err := VisibleTrack(q, in.ID)
	if err == nil {
		_, err = admitToFigures(q, t.Album)
	}
	if err != nil {
		return Statistics{}, err
	}
	return statistics(q, t.Album, t.Title, in), nil
}

func admitToFigures(q *Query, album string) (title string, _ error) {
	a, err := visibleAlbum(q, album)
	if err != nil {
		return "", err
	}
	if !a.Value.Standing(q).Staff {
		return "", access.ErrForbidden.Withf("That album is not yours.")
	}
	return a.Value.Title, nil
}

func statistics(q *Query, album, title string, in LastDays) Statistics {
	s := Statistics{AlbumID: album, Title: title, Total: listening.Totals.Get(q, in.ID)}
	var loaded string
	var days map[string]listening.Figures
	for _, day := range q.lastDays(in.Days) {
		if name := community.Month(in.ID, day); name != loaded {
			loaded, days = name, listening.Months.Get(q, name)
		}
		s.Days = append(s.Days, DayFigures{day, days[day]})
		s.Period.Add(days[day])
	}
	return s
}

// TrackFigures are a track's figures since it began.
type TrackFigures struct {
	ID     string `json:"id"`
	Number int    `json:"number"`
	Title  string `json:"title"`
	listening.Figures
	Likes      int64 `json:"likes"`
	Favourites int64 `json:"favourites"`
}

// MostPlayed lists those of an album's tracks that have been played, the most played first, for its staff.
func MostPlayed(q *Query, in PageOf) (List[TrackFigures], error) {
	if _, err := admitToFigures(q, in.ID); err != nil {
		return List[TrackFigures]{}, err
	}
	return list(q, listening.MostPlayed, in.ID, Descending, in.Paging, func(id string) (TrackFigures, bool) {
		t, found := catalog.Tracks.Find(q, id)
		tally := community.Tallies.Get(q, id)
		return TrackFigures{id, t.Number, t.Title, listening.Totals.Get(q, id), tally.Likes, tally.Favourites}, found
	}), nil
}
