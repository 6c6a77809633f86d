package podcast_test

import (
	"encoding/xml"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"storyhall/internal/podcast"
)

func TestGUIDIsTheSpecifications(t *testing.T) {
	assert.Equal(t, "9b024349-ccf0-5f69-a609-6b82873eab3c", podcast.GUID("https://podnews.net/rss/"))
}

func TestValuesStayTextAndWithinTheirLimits(t *testing.T) {
	long := strings.Repeat("长&", 3000)
	var got struct {
		Title       string `xml:"channel>title"`
		Description string `xml:"channel>description"`
		Notes       string `xml:"channel>item>description"`
	}
	require.NoError(t, xml.Unmarshal(podcast.Channel{
		Title: " <b>\x00" + long, Description: podcast.Text{HTML: long, Plain: long}, Items: []podcast.Item{{Description: podcast.Text{HTML: "a]]>b"}}},
	}.XML(), &got))
	assert.Len(t, []rune(got.Title), 255)
	assert.True(t, strings.HasPrefix(got.Title, "<b>长&"))
	assert.Regexp(t, `^(长&amp;)+长?…$`, got.Description)
	assert.InDelta(t, 3995, len(got.Description), 5)
	assert.Equal(t, "a]]>b", got.Notes)
}

func TestWhatCountsAsADownload(t *testing.T) {
	const app = "AppleCoreMedia/1.0.0.21A329 (iPhone; U; CPU OS 17_0 like Mac OS X)"
	for request, want := range map[[3]string]bool{
		{"GET", app, ""}: true, {"GET", app, "bytes=0-"}: true, {"GET", app, "bytes=0-999999"}: true, {"GET", "Dalvik/2.1.0 (Linux; CUBOT X30)", ""}: true,
		{"HEAD", app, ""}: false, {"GET", app, "bytes=0-1"}: false, {"GET", app, "bytes=-128"}: false, {"GET", "", ""}: false,
		{"GET", "Mozilla/5.0 (compatible; Googlebot/2.1)", ""}: false, {"GET", "Baiduspider", ""}: false, {"GET", "curl/8.0", ""}: false,
	} {
		r := &http.Request{Method: request[0], Header: http.Header{"User-Agent": {request[1]}, "Range": {request[2]}}}
		assert.Equal(t, want, podcast.IsDownload(r, 1<<20), request)
	}
}
