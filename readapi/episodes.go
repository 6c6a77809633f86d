package readapi

import (
	"cmp"
	"path"
	"slices"
	"time"

	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/httpapi"
	"storyhall/internal/markdown"
	"storyhall/internal/media"
	"storyhall/internal/podcast"
	"storyhall/internal/source"
	"storyhall/internal/store"
	"storyhall/projections"
	"storyhall/projections/catalog"
	"storyhall/projections/feeds"
)

// episode is a released track, with what is the same in every feed that has it.
type episode struct {
	id    string
	track album.Track
	item  podcast.Item
}

type episodeList []episode

// Size is about how much memory the list takes.
func (list episodeList) Size() (size int) {
	for _, e := range list {
		size += 1024 + 3*len(e.track.Notes) + 128*len(e.track.Chapters)
	}
	return size
}

var albumEpisodes = projections.NewCache(func(r *projections.Reader, id string) (list episodeList, _ error) {
	for member := range catalog.TrackList.All(r, id) {
		t := catalog.Tracks.Get(r, store.ID(member))
		item := podcast.Item{
			GUID: cmp.Or(t.GUID, store.ID(member)), Title: t.Title, Description: feedText(t.Notes), Type: enclosureType(t.Audio), Bytes: t.Audio.Bytes,
			Duration: time.Duration(t.Audio.DurationMS) * time.Millisecond, Date: t.Date().Truncate(time.Second), Season: t.Season, Episode: t.Episode,
		}
		for _, c := range t.Chapters {
			item.Chapters = append(item.Chapters, podcast.Chapter{Start: time.Duration(c.StartMS) * time.Millisecond, Title: c.Title})
		}
		list = append(list, episode{store.ID(member), t, item})
	}
	list.keepOrder(!feeds.Podcasts.Get(r, id).Episodic)
	return list, nil
})

// keepOrder makes dates and numbers rise through the album, since apps sort by them. It moves a date only back, as
// apps hide what is in the future, and changes no date that another feed gave, nor a number that was given.
func (list episodeList) keepOrder(serial bool) {
	lastNumbered := -1
	for i, e := range slices.Backward(list) {
		if e.item.Episode > 0 {
			lastNumbered = max(lastNumbered, i)
		}
		if i+1 == len(list) || e.item.Date.Before(list[i+1].item.Date) {
			continue
		}
		if date := e.track.PublishedAt; date.IsZero() || e.track.GUID == "" && date.Equal(list[i+1].track.PublishedAt) {
			list[i].item.Date = list[i+1].item.Date.Add(-time.Second)
		}
	}
	previous := 0
	for i := range list {
		// A serial must number every episode. In another show, one that came without a number or lies between
		// numbered ones is an extra, or has its number in its title.
		if item := &list[i].item; item.Episode == 0 && (serial || i > lastNumbered && list[i].track.GUID == "") {
			item.Episode = previous + 1
		}
		previous = cmp.Or(list[i].item.Episode, previous)
	}
}

// feedSite is where a feed's addresses start.
type feedSite struct {
	origin string
	token  string // of a private feed
}

func (s feedSite) api(route string) string { return s.origin + httpapi.Prefix + route }

// own returns the address of a route that a private feed has its own copy of.
func (s feedSite) own(route string) string {
	if s.token != "" {
		route = "/feeds/" + s.token + route
	}
	return s.api(route)
}

func (s feedSite) albumFeed(id string) string { return s.own("/albums/" + id + "/feed.xml") }

func (s feedSite) image(cover string) string {
	if cover == "" {
		return ""
	}
	return s.origin + CoverURL(cover, album.LargeCover)
}

// items returns the episodes of an album that the caller may hear, in the album's order.
func (s feedSite) items(q *Query, id string, a album.Album) (items []podcast.Item, err error) {
	episodes, err := albumEpisodes.Get(q.Reader, id)
	standing := Standing(q, id, a)
	for _, e := range episodes {
		if a.Plays(e.id, e.track, standing) {
			item, address := e.item, s.own("/episodes/"+e.id)
			item.Audio, item.Link, item.Image = address+enclosureExtension(e.track.Audio), s.origin+"/albums/"+id, s.image(e.track.Cover)
			if e.track.Transcript != "" {
				item.Transcript = address + ".vtt"
			}
			items = append(items, item)
		}
	}
	return items, err
}

func feedText(source string) podcast.Text {
	if source == "" {
		return podcast.Text{}
	}
	text := podcast.Text{HTML: markdown.HTML(source)}
	if len(text.HTML) > podcast.MaxDescriptionBytes {
		text.Plain = markdown.Text(source)
	}
	return text
}

func enclosureExtension(a events.Audio) string {
	switch extension := source.Extension(a.URL); {
	case a.Key != "":
		return path.Ext(a.Key)
	case extension == ".m4b" || a.Type == "audio/mp4" || a.Type == "audio/x-m4a" || a.Type == "audio/m4a":
		return ".m4a"
	case source.IsAudio(a.URL) && extension != ".oga":
		return extension
	case a.Type == "audio/ogg" || extension == ".oga":
		return ".ogg"
	}
	return ".mp3"
}

func enclosureType(a events.Audio) string {
	if extension := enclosureExtension(a); extension != ".m4a" {
		return media.Type(extension)
	}
	return "audio/x-m4a" // as Apple spells it
}
