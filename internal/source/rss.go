package source

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"html"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	htmltomarkdown "github.com/JohannesKaufmann/html-to-markdown/v2"
	"github.com/google/uuid"
	ext "github.com/mmcdole/gofeed/extensions"
	"github.com/mmcdole/gofeed/rss"

	"storyhall/events"
	"storyhall/internal/fetch"
	"storyhall/internal/podcast"
	"storyhall/internal/problem"
	"storyhall/internal/table"
)

// readRSS reads a podcast's feed as one album, with its oldest episode first.
func readRSS(name string, file io.Reader, o Options) (c Contents, err error) {
	feed, err := parseRSS(file, o.Encoding)
	if err != nil {
		return c, err
	}
	base, _ := url.Parse(name) // only a feed that came from a URL may have relative addresses
	r := feedReader{&c, base}
	a := r.album(feed, o)
	known, dated, audio := map[string]bool{}, true, false
	for i, item := range feed.Items {
		where := fmt.Sprintf("item %d (%s)", i+1, line(item.Title, 60))
		enclosure := audioOf(item)
		if enclosure == nil {
			c.note(where, "It has no audio, and is left out.")
			continue
		}
		audio = true
		switch t, err := r.track(where, item, enclosure); {
		case err != nil:
			c.reject(where, err)
		case known[t.Key]:
			c.note(where, "An earlier item has the same guid, so this one is left out.")
		default:
			if t.Cover == a.Cover {
				t.Cover = ""
			}
			known[t.Key], a.Tracks, dated = true, append(a.Tracks, t), dated && !t.PublishedAt.IsZero()
		}
	}
	if !audio {
		return Contents{}, table.ErrUnreadable.Withf("The feed has no audio: none of its %d items has an audio enclosure.", len(feed.Items))
	}
	if a.Title == "" {
		return Contents{}, table.ErrUnreadable.Withf("The feed has no title.")
	}
	oldestFirst(a.Tracks, dated)
	c.Albums = []Album{a}
	return c, nil
}

var declaration = regexp.MustCompile(`^[^<]*<\?xml[^>]*encoding\s*=\s*["']([^"']*)["'][^>]*>`)

// parseRSS goes by a byte-order mark first, then the charset that the user named, then the one that the feed declares.
func parseRSS(file io.Reader, charset string) (*rss.Feed, error) {
	raw, err := io.ReadAll(io.LimitReader(file, table.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if declared := declaration.FindSubmatch(raw); charset == "" && declared != nil {
		charset = string(declared[1])
	}
	text, err := table.Text(bytes.NewReader(raw), charset)
	if err != nil {
		return nil, err
	}
	if text = strings.Map(podcast.InXML, declaration.ReplaceAllString(text, "")); tooDeep(text) {
		return nil, table.ErrUnreadable.Withf("The feed's elements are nested more than %d deep.", maxDepth)
	}
	feed, err := new(rss.Parser).Parse(strings.NewReader(text))
	if err != nil {
		return nil, table.ErrUnreadable.Withf("That is not an RSS feed, or it is damaged: %.200v.", err)
	}
	return feed, nil
}

// maxDepth keeps the parser, which recurses, off a feed that is made to exhaust its stack.
const maxDepth = 200

func tooDeep(text string) bool {
	tokens := xml.NewDecoder(strings.NewReader(text))
	tokens.Strict, tokens.CharsetReader = false, func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	for depth := 0; depth <= maxDepth; {
		switch token, _ := tokens.Token(); token.(type) {
		case nil: // the end, or an error that the parser meets too
			return false
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		}
	}
	return true
}

// oldestFirst orders episodes by date. Those of one date go by their numbers, or else against the feed's order.
func oldestFirst(tracks []Track, dated bool) {
	slices.Reverse(tracks)
	numbered := !slices.ContainsFunc(tracks, func(t Track) bool { return t.Episode == 0 })
	slices.SortStableFunc(tracks, func(a, b Track) (order int) {
		if dated {
			order = a.PublishedAt.Compare(b.PublishedAt)
		}
		if numbered {
			order = cmp.Or(order, cmp.Compare(a.Season, b.Season), cmp.Compare(a.Episode, b.Episode))
		}
		return order
	})
}

type feedReader struct {
	*Contents
	base *url.URL
}

func (r feedReader) album(feed *rss.Feed, o Options) Album {
	itunes := cmp.Or(feed.ITunesExt, new(ext.ITunesFeedExtension))
	a := Album{
		Where: "the channel", Title: line(feed.Title, MaxTitle), Author: line(itunes.Author, MaxTitle), Lang: o.Lang,
		Cover: r.address(itunes.Image), FeedGUID: r.guid(feed),
		Podcast: &events.Podcast{Episodic: !strings.EqualFold(itunes.Type, "serial")},
	}
	a.Intro = r.markdown(a.Where, cmp.Or(feed.Description, itunes.Summary, itunes.Subtitle))
	a.Finished, _ = yes(itunes.Complete)
	a.Explicit, _ = yes(itunes.Explicit)
	if lang, err := Language(feed.Language); err == nil && lang != "" {
		a.Lang = lang
	}
	if a.Cover == "" && feed.Image != nil {
		a.Cover = r.address(feed.Image.URL)
	}
	for _, c := range itunes.Categories {
		if category := podcast.Category(c.Text, cmp.Or(c.Subcategory, c).Text); category != "" {
			a.Podcast.Category, a.Categories = category, podcast.Levels(category)
			break
		}
	}
	return a
}

// guid returns the feed's podcast:guid, or the one that directories have made from its address.
func (r feedReader) guid(feed *rss.Feed) string {
	for _, guid := range feed.Extensions["podcast"]["guid"] {
		if id, err := uuid.Parse(strings.TrimSpace(guid.Value)); err == nil {
			return id.String()
		}
	}
	for _, link := range append(feed.Extensions["atom"]["link"], feed.Extensions["atom10"]["link"]...) {
		if link.Attrs["rel"] == "self" && fetch.IsURL(link.Attrs["href"]) {
			return podcast.GUID(link.Attrs["href"])
		}
	}
	if r.base != nil && r.base.IsAbs() {
		return podcast.GUID(r.base.String())
	}
	return ""
}

// audioOf returns the first enclosure whose type says that it is audio or, having no telling type, whose name does.
func audioOf(item *rss.Item) *rss.Enclosure {
	for _, e := range item.Enclosures {
		kind := strings.ToLower(strings.TrimSpace(e.Type))
		if strings.TrimSpace(e.URL) != "" && (strings.HasPrefix(kind, "audio/") || !strings.HasPrefix(kind, "video/") && IsAudio(e.URL)) {
			return e
		}
	}
	return nil
}

func (r feedReader) track(where string, item *rss.Item, enclosure *rss.Enclosure) (Track, error) {
	itunes := cmp.Or(item.ITunesExt, new(ext.ITunesItemExtension))
	t := Track{
		Where: where, Audio: r.address(enclosure.URL), Type: line(strings.ToLower(enclosure.Type), 100), Title: line(item.Title, MaxTitle),
		Season: number(itunes.Season, maxSeason), Episode: number(itunes.Episode, maxEpisode), Bytes: int64(number(enclosure.Length, 1<<31-1)),
		Chapters: chapters(item.Extensions["psc"]["chapters"]), Cover: r.address(itunes.Image),
	}
	// Apps know an episode without a guid by its enclosure's address, so that becomes its guid.
	t.GUID = cmp.Or(strings.TrimSpace(cmp.Or(item.GUID, new(rss.GUID)).Value), strings.TrimSpace(enclosure.URL))
	if t.Key = t.GUID; t.Audio == "" || len(t.GUID) > maxAddress {
		return t, problem.ErrInvalid.Withf("Its audio needs an http or https address, and that and its guid at most %d characters.", maxAddress)
	}
	t.Notes = r.markdown(where, cmp.Or(item.Content, item.Description, itunes.Summary))
	t.DurationMS, _ = milliseconds(itunes.Duration) // it is only a label, until the audio is copied
	if item.PubDateParsed != nil && item.PubDateParsed.Year() > 1900 && !dayOrMonthFirst.MatchString(item.PubDate) {
		t.PublishedAt = item.PubDateParsed.UTC()
	} else if date, err := instant("pubDate", item.PubDate, time.UTC); err != nil {
		r.note(where, "It is imported without its date: %v", err)
	} else {
		t.PublishedAt = date
	}
	for _, transcript := range item.Extensions["podcast"]["transcript"] {
		if kind := transcript.Attrs["type"]; strings.HasSuffix(kind, "vtt") || strings.HasSuffix(kind, "srt") || strings.HasSuffix(kind, "subrip") {
			t.Transcript = r.address(transcript.Attrs["url"])
		}
	}
	return t, nil
}

// chapters reads Podlove Simple Chapters.
func chapters(lists []ext.Extension) (all []events.Chapter) {
	for _, list := range lists {
		for _, c := range list.Children["chapter"] {
			if start, err := milliseconds(c.Attrs["start"]); err == nil && len(all) < maxChapters {
				all = append(all, events.Chapter{StartMS: start, Title: line(c.Attrs["title"], MaxTitle)})
			}
		}
	}
	return all
}

// address returns an http or https URL, or nothing: a feed never names a file on the machine that reads it.
func (r feedReader) address(text string) string {
	if text = strings.TrimSpace(text); text != "" && !fetch.IsURL(text) && r.base != nil {
		if whole, err := r.base.Parse(text); err == nil {
			text = whole.String()
		}
	}
	if !fetch.IsURL(text) || len(text) > maxAddress {
		return ""
	}
	return text
}

var markup = regexp.MustCompile(`(?i)<(p|br|div|a|ul|ol|li|b|i|em|strong|span|img|h[1-6]|blockquote|section|table|script|font)(\s[^<>]*)?/?>`)

// markdown converts a description, which is HTML or plain text.
func (r feedReader) markdown(where, text string) string {
	text = Clip(text, 10*maxText)
	if !markup.MatchString(text) {
		text = strings.ReplaceAll(html.EscapeString(html.UnescapeString(text)), "\n", "<br>")
	}
	converted, err := htmltomarkdown.ConvertString(text)
	if err != nil {
		r.note(where, "It is imported without its description: %v.", err)
	}
	if text = Clip(converted, maxText); text != converted {
		r.note(where, "Its description is cut to %d characters.", maxText)
	}
	return text
}

// line returns a title on one line.
func line(text string, most int) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || unicode.IsControl(r) })
	return Clip(strings.TrimSpace(strings.Join(words, " ")), most)
}

// number returns a count that a feed gives, or 0 for anything else.
func number(text string, most int) int {
	if n, err := strconv.Atoi(strings.TrimSpace(text)); err == nil && 0 < n && n <= most {
		return n
	}
	return 0
}
