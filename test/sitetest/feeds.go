package sitetest

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Folder writes files, by their paths, into a new folder with that name.
func Folder(t testing.TB, name string, files map[string][]byte) string {
	dir := filepath.Join(t.TempDir(), name)
	for path, content := range files {
		path = filepath.Join(dir, path)
		require.NoError(t, cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)))
	}
	return dir
}

// Numbered returns a short WAV file whose tags give it a track number.
func Numbered(track byte) []byte {
	return append([]byte("ID3\x03\x00\x00\x00\x00\x00\x0cTRCK\x00\x00\x00\x02\x00\x00\x00"+string('0'+track)), Tone(time.Second)...)
}

// SmallImage returns a PNG file that is far too small for a podcast directory.
func SmallImage() []byte { return GreyImage(30, 20) }

// GreyImage returns a PNG file of one shade.
func GreyImage(width, height int) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, width, height))) // writing to a buffer can't fail
	return file.Bytes()
}

// OldHost is where a podcast of three episodes lives before it moves in.
type OldHost struct {
	Feed    string
	Fetched atomic.Int32 // how many files other than the feed were asked for
	Broken  atomic.Bool  // whether the second episode is missing
}

// NewOldHost serves the podcast on loopback.
func NewOldHost(t testing.TB) *OldHost {
	h := new(OldHost)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/feed" {
			_, _ = w.Write([]byte(oldFeed("http://" + r.Host)))
			return
		}
		switch h.Fetched.Add(1); {
		case r.URL.Path == "/cover.png":
			_, _ = w.Write(SmallImage())
		case r.URL.Path == "/2.wav" && h.Broken.Load():
			http.NotFound(w, r)
		default:
			_, _ = w.Write(Tone(time.Second))
		}
	}))
	t.Cleanup(server.Close)
	h.Feed = server.URL + "/feed"
	return h
}

func oldFeed(origin string) string {
	var items strings.Builder
	for n := 3; n > 0; n-- {
		fmt.Fprintf(&items, `<item><title>Part %[1]d</title><guid>old-%[1]d</guid><pubDate>0%[1]d Jul 2024 10:00:00 EDT</pubDate>
			<description><![CDATA[<p>Notes <b>%[1]d</b></p>]]></description><itunes:season>2</itunes:season><itunes:episode>1%[1]d</itunes:episode>
			<itunes:duration>1:00</itunes:duration><enclosure url="%[2]s/%[1]d.wav" length="16044" type="audio/wav"/></item>`, n, origin)
	}
	return `<rss version="2.0" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd" xmlns:podcast="https://podcastindex.org/namespace/1.0">
		<channel><title>Night Ferry</title><language>en-GB</language><podcast:guid>9b024349-ccf0-5f69-a609-6b82873eab3c</podcast:guid>
		<itunes:category text="Leisure"><itunes:category text="Aviation"/></itunes:category><itunes:image href="` + origin + `/cover.png"/>` +
		items.String() + `</channel></rss>`
}
