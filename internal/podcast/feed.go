// Package podcast writes RSS feeds as PSP-1 and Apple Podcasts want them.
package podcast

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
)

// PSP-1's limits.
const (
	MaxDescriptionBytes = 4000
	maxValueRunes       = 255
)

// Channel is a feed. Its addresses are absolute.
type Channel struct {
	Self, Link, Image string
	Title, Author     string
	Description       Text
	Language          string
	Category          string // one of Categories
	GUID              string
	Email             string
	NewURL            string // where apps should look from now on
	Explicit, Serial  bool
	Complete, Locked  bool
	Private           bool // directories must not list it
	Items             []Item
}

// Item is an episode.
type Item struct {
	GUID, Title     string
	Description     Text
	Link, Image     string
	Audio, Type     string
	Bytes           int64
	Duration        time.Duration
	Date            time.Time
	Season, Episode int
	Transcript      string // WebVTT
	Chapters        []Chapter
}

// Text is a description as sanitised HTML, and as the plain words that stand in where that is too long.
type Text struct{ HTML, Plain string }

// Chapter is a named place in an episode.
type Chapter struct {
	Start time.Duration
	Title string
}

var guidSpace = uuid.MustParse("ead4c236-bf58-58c6-a2c6-a6b28d128cb6")

// GUID returns the podcast:guid of a feed that was first served at an address.
func GUID(address string) string {
	if _, rest, found := strings.Cut(address, "://"); found {
		address = rest
	}
	return uuid.NewSHA1(guidSpace, []byte(strings.TrimRight(address, "/"))).String()
}

// XML returns the feed. An empty value gives no tag.
func (c Channel) XML() []byte {
	var w writer
	w.WriteString(xml.Header)
	w.open("rss", "version", "2.0", "xmlns:itunes", "http://www.itunes.com/dtds/podcast-1.0.dtd", "xmlns:podcast", "https://podcastindex.org/namespace/1.0",
		"xmlns:atom", "http://www.w3.org/2005/Atom", "xmlns:content", "http://purl.org/rss/1.0/modules/content/", "xmlns:psc", "http://podlove.org/simple-chapters")
	w.open("channel")
	w.empty("atom:link", "href", c.Self, "rel", "self", "type", "application/rss+xml")
	w.text("title", value(c.Title))
	w.html("description", cmp.Or(c.Description.short(), escaped(value(c.Title))))
	w.text("link", c.Link)
	w.text("language", c.Language)
	if levels := Levels(c.Category); len(levels) == 1 {
		w.empty("itunes:category", "text", levels[0])
	} else {
		w.open("itunes:category", "text", levels[0])
		w.empty("itunes:category", "text", levels[1])
		w.close("itunes:category")
	}
	w.text("itunes:explicit", strconv.FormatBool(c.Explicit))
	w.empty("itunes:image", "href", c.Image)
	w.text("itunes:author", value(c.Author))
	w.text("itunes:type", either(c.Serial, "serial", "episodic"))
	w.text("itunes:complete", either(c.Complete, "Yes", ""))
	w.text("itunes:block", either(c.Private, "Yes", ""))
	w.text("itunes:new-feed-url", c.NewURL)
	if c.Email != "" {
		w.open("itunes:owner")
		w.text("itunes:name", value(c.Author))
		w.text("itunes:email", c.Email)
		w.close("itunes:owner")
	}
	w.text("podcast:guid", c.GUID)
	w.text("podcast:locked", either(c.Locked || c.Private, "yes", "no"))
	w.text("podcast:block", either(c.Private, "yes", ""))
	for _, item := range c.Items {
		item.write(&w, c.Explicit)
	}
	w.close("channel")
	w.close("rss")
	return w.Bytes()
}

func (i Item) write(w *writer, explicit bool) {
	w.open("item")
	w.text("title", value(i.Title))
	w.empty("enclosure", "url", i.Audio, "length", strconv.FormatInt(i.Bytes, 10), "type", i.Type)
	w.text("guid", i.GUID, "isPermaLink", "false")
	w.text("link", i.Link)
	w.text("pubDate", i.Date.UTC().Format(time.RFC1123Z))
	if w.html("description", i.Description.short()); len(i.Description.HTML) > MaxDescriptionBytes {
		w.html("content:encoded", i.Description.HTML)
	}
	w.count("itunes:duration", int((i.Duration+time.Second/2)/time.Second))
	w.count("itunes:season", i.Season)
	w.count("itunes:episode", i.Episode)
	w.text("itunes:explicit", strconv.FormatBool(explicit))
	w.empty("itunes:image", "href", i.Image)
	w.empty("podcast:transcript", "url", i.Transcript, "type", "text/vtt")
	if len(i.Chapters) > 0 {
		w.open("psc:chapters", "version", "1.2")
		for _, c := range i.Chapters {
			start := strconv.Itoa(int(c.Start/time.Hour)) + time.Time{}.Add(c.Start).Format(":04:05.000")
			w.empty("psc:chapter", "start", start, "title", cmp.Or(value(c.Title), start))
		}
		w.close("psc:chapters")
	}
	w.close("item")
}

// short returns HTML within the limit. Cutting HTML could leave a tag open, so the plain words are cut instead.
func (t Text) short() string {
	if len(t.HTML) <= MaxDescriptionBytes {
		return t.HTML
	}
	text := escaped(t.Plain)
	if len(text) <= MaxDescriptionBytes {
		return text
	}
	text = text[:MaxDescriptionBytes-len("…")]
	if entity := strings.LastIndexByte(text, '&'); entity > strings.LastIndexByte(text, ';') {
		text = text[:entity]
	}
	return strings.ToValidUTF8(text, "") + "…"
}

var escaped = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace

// value returns text on one line, within the limit.
func value(text string) string {
	if text = strings.Join(strings.Fields(strings.Map(InXML, text)), " "); utf8.RuneCountInString(text) > maxValueRunes {
		return string([]rune(text)[:maxValueRunes-1]) + "…"
	}
	return text
}

// InXML drops, for strings.Map, the characters that XML can't hold.
func InXML(r rune) rune {
	if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xfffe || r == 0xffff {
		return -1
	}
	return r
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// writer writes elements. Attributes are pairs of a name and a value.
type writer struct{ bytes.Buffer }

func (w *writer) start(name string, attributes []string, end string) {
	w.WriteString("<" + name)
	for i := 0; i < len(attributes); i += 2 {
		w.WriteString(" " + attributes[i] + `="`)
		_ = xml.EscapeText(w, []byte(attributes[i+1])) // writing to a buffer can't fail
		w.WriteByte('"')
	}
	w.WriteString(end)
}

func (w *writer) open(name string, attributes ...string) { w.start(name, attributes, ">\n") }

func (w *writer) close(name string) { w.WriteString("</" + name + ">\n") }

// empty writes an element that is all attributes, unless the first of them is empty.
func (w *writer) empty(name string, attributes ...string) {
	if attributes[1] != "" {
		w.start(name, attributes, "/>\n")
	}
}

func (w *writer) text(name, text string, attributes ...string) {
	if text != "" {
		w.start(name, attributes, ">"+escaped(strings.Map(InXML, text)))
		w.close(name)
	}
}

func (w *writer) html(name, html string) {
	if html = strings.TrimSpace(strings.Map(InXML, html)); html != "" {
		w.start(name, nil, "><![CDATA["+strings.ReplaceAll(html, "]]>", "]]]]><![CDATA[>")+"]]>")
		w.close(name)
	}
}

func (w *writer) count(name string, n int) {
	if n > 0 {
		w.text(name, strconv.Itoa(n))
	}
}
