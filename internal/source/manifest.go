package source

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"reflect"

	"storyhall/internal/money"
)

type row map[string]any

// WriteManifest writes an album as JSON Lines that Read takes back: a line for the album, and one for each track.
func WriteManifest(to io.Writer, a Album, currency string) error {
	// Every line has the terms, so that no line lost or damaged can make a paid album free.
	shared := row{
		"id": a.ID, "title": a.Title, "private": a.Private, "access": a.Terms.Access, "sold_as": a.Terms.SoldAs,
		"discount_percent": a.Terms.DiscountPercent, "vip_discount_percent": a.Terms.VIPDiscountPercent,
		"free_tracks": a.Terms.FreeTracks, "free_seconds": a.Terms.FreeSeconds,
	}
	if a.Terms.Price > 0 {
		shared["price"] = money.Decimal(a.Terms.Price, currency)
	}
	rows := []row{{
		"author": a.Author, "intro": a.Intro, "lang": a.Lang, "categories": a.Categories, "tags": a.Tags, "cover": a.Cover,
		"finished": a.Finished, "explicit": a.Explicit, "feed_guid": a.FeedGUID,
	}}
	if a.Podcast != nil {
		rows[0]["feed_category"], rows[0]["episodic"] = a.Podcast.Category, a.Podcast.Episodic
	}
	for _, t := range a.Tracks {
		var chapters []string
		for _, c := range t.Chapters {
			chapters = append(chapters, seconds(c.StartMS)+" "+c.Title)
		}
		rows = append(rows, row{
			"audio": t.Audio, "track_title": t.Title, "guid": t.GUID, "notes": t.Notes, "published_at": t.PublishedAt, "release_at": t.ReleaseAt,
			"season": t.Season, "episode": t.Episode, "free": t.Free, "duration": seconds(t.DurationMS), "bytes": t.Bytes, "type": t.Type,
			"chapters": chapters, "track_cover": t.Cover, "transcript": t.Transcript,
		})
	}
	lines := json.NewEncoder(to)
	lines.SetEscapeHTML(false)
	for _, r := range rows {
		maps.Copy(r, shared)
		maps.DeleteFunc(r, func(_ string, value any) bool { return reflect.ValueOf(value).IsZero() })
		if err := lines.Encode(r); err != nil {
			return err
		}
	}
	return nil
}

func seconds(ms int64) string { return fmt.Sprintf("%d.%03d", ms/1000, ms%1000) }
