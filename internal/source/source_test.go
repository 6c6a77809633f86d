package source_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"storyhall/internal/markdown"
	"storyhall/internal/natural"
	"storyhall/internal/source"
)

var options = source.Options{Lang: "zh", Zone: time.FixedZone("", 8*3600), Currency: "CNY"}

func read(t *testing.T, name, file string) source.Contents {
	t.Helper()
	c, err := source.Read(name, strings.NewReader(file), options)
	require.NoError(t, err)
	return c
}

func remarks(c source.Contents) (text string) {
	for _, r := range c.Remarks {
		text += fmt.Sprintln(r.Where, r.Rejected, r.Cause)
	}
	return text
}

func feed(items ...string) string {
	return `<rss version="2.0" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"><channel><title>Café</title><item>` +
		strings.Join(items, "</item><item>") + `</item></channel></rss>`
}

const enclosure = `<enclosure url="https://cdn.example/a.mp3" type="audio/mpeg"/>`

func TestNamedZonesGiveTheSameInstantOnAnyHost(t *testing.T) {
	defer func(local *time.Location) { time.Local = local }(time.Local)
	for _, host := range []string{"UTC", "America/Los_Angeles", "Asia/Shanghai"} {
		var err error
		time.Local, err = time.LoadLocation(host)
		require.NoError(t, err)
		for date, want := range map[string]string{
			"Tue, 02 Jul 2024 10:00:00 EDT": "2024-07-02T14:00:00Z", "Tue, 02 Jan 2024 10:00:00 PDT": "2024-01-02T17:00:00Z",
			"2 Jan 2024 10:00:00 CST": "2024-01-02T16:00:00Z", "Tue, 02 July 2024 10:00:00 +0800": "2024-07-02T02:00:00Z",
		} {
			track := read(t, "a.xml", feed(enclosure+"<pubDate>"+date+"</pubDate>")).Albums[0].Tracks[0]
			assert.Equal(t, want, track.PublishedAt.Format(time.RFC3339), "%s in %s", date, host)
		}
	}
}

func TestAFeedsItems(t *testing.T) {
	c := read(t, "a.xml", feed(
		`<guid>b</guid><title>B &nbsp; b</title><description><![CDATA[<p>A <a href="https://x.example">link</a></p><script>x()</script>]]></description>`+enclosure,
		`<guid>b</guid>`+enclosure,
		`<title>Film</title><enclosure url="https://cdn.example/a.mp4" type="video/mp4"/>`,
		`<title>Local</title><enclosure url="file:///a.mp3" type="audio/mpeg"/>`,
		`<description>1 * 2 &lt; 3</description><itunes:duration>1:02:03</itunes:duration><pubDate>01/02/2024</pubDate><enclosure url="https://cdn.example/c.MP3?x=1"/>`,
	))
	tracks := c.Albums[0].Tracks
	require.Len(t, tracks, 2)
	assert.Equal(t, "https://cdn.example/c.MP3?x=1", tracks[0].GUID, "the oldest is first, and known by its address")
	assert.Equal(t, int64(3723_000), tracks[0].DurationMS)
	assert.Equal(t, "1 * 2 < 3", markdown.Text(tracks[0].Notes))
	assert.Equal(t, "A [link](https://x.example)", tracks[1].Notes)
	assert.Regexp(t, `item 2 .* false .*same guid.*\nitem 3 \(Film\) false .*no audio.*\nitem 4 \(Local\) true .*http.*\nitem 5 .* false .*the day or the month`, remarks(c))
}

func TestAFeedInAnyCharset(t *testing.T) {
	latin, _ := charmap.ISO8859_1.NewEncoder().String(`<?xml version="1.0" encoding="ISO-8859-1"?>` + feed(enclosure))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-8"?>` + feed(enclosure))
	for _, file := range []string{latin, wide, "\ufeff\r\n" + feed(enclosure)} {
		assert.Equal(t, "Café", read(t, "feed", file).Albums[0].Title)
	}
}

func TestWhatIsNoSourceIsRefusedWithItsCause(t *testing.T) {
	for file, cause := range map[string]string{
		feed("<title>News</title>"):                         "has no audio",
		"<html><body>Log in</body></html>":                  "not an RSS feed",
		feed(enclosure)[:150]:                               "damaged",
		feed(enclosure + strings.Repeat("<itunes:a>", 999)): "nested",
		"PK\x03\x04":     "workbook",
		"title,author\n": "no rows",
	} {
		_, err := source.Read("source", strings.NewReader(file), options)
		assert.ErrorContains(t, err, cause)
	}
}

func TestATablesRows(t *testing.T) {
	c := read(t, "a.csv", `My catalogue
Title;Author;Categories;Price;Track Title;Audio;Published At
三国;罗贯中;有声书/小说;1.200,9;一;disc\1.mp3;2024/1/2 8:00
三国;罗贯中;;;二;https://cdn.example/2.mp3;2024-01-03T00:00:00Z
三国;罗贯中;;;三;../3.mp3;
三国;罗贯中;;;四;4.mp3;01/02/2024
水浒;;;1.000;;;
水浒;;;;一;1.mp3;
Total;;;1201;;;
`)
	require.Len(t, c.Albums, 1)
	a := c.Albums[0]
	assert.Equal(t, []any{[]string{"有声书", "小说"}, "paid", int64(120090), "zh"}, []any{a.Categories, a.Terms.Access, a.Terms.Price, a.Lang})
	require.Len(t, a.Tracks, 2)
	assert.Equal(t, "disc/1.mp3 2024-01-02 00:00:00 +0000 UTC", fmt.Sprint(a.Tracks[0].Audio, " ", a.Tracks[0].PublishedAt))
	assert.Regexp(t, `line 9 false .*total.*\nline 5 true .*below the file's own folder.*\nline 6 true .*the day or the month.*\nline 7 true price .*\nline 8 true price `, remarks(c),
		"no row of an album with a wrong price makes it free")
}

func TestAFolderOfAlbums(t *testing.T) {
	folder := source.Folder{Name: "Library"}
	for name := range strings.SplitSeq("A/Poems/10.mp3,A/Poems/2.mp3,A/Poems/2.srt,A/Poems/._2.mp3,B/Poems/1.mp3,B/Poems/2.wma,"+
		"三国/Disc 10/01.mp3,三国/Disc 2/第十二章.m4a,三国/Disc 2/第二章.m4a,三国/back.jpg,三国/Cover.JPG,1984/1.mp3,notes/a.txt", ",") {
		folder.Files = append(folder.Files, source.File{File: natural.File{Path: name}})
	}
	c, err := source.ReadFolder(folder, options)
	require.NoError(t, err)
	var got []string
	for _, a := range c.Albums {
		line := a.ID + " " + a.Cover
		for _, t := range a.Tracks {
			line += "|" + t.Key + t.Transcript
		}
		got = append(got, line)
	}
	assert.Equal(t, []string{
		"folder:1984 |1.mp3", "folder:A/Poems |2.mp3A/Poems/2.srt|10.mp3", "folder:B/Poems |1.mp3",
		"folder:三国 三国/Cover.JPG|Disc 2/第二章.m4a|Disc 2/第十二章.m4a|Disc 10/01.mp3",
	}, got)
	assert.Contains(t, remarks(c), "B/Poems/2.wma true")
}
