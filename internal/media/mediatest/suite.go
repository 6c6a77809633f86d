// Package mediatest holds the conformance suite for stores of media.
package mediatest

import (
	"bytes"
	"io"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/internal/media"
)

// Run checks the contract of media.Store. Each call of open gives an empty store, and the origin of its relative URLs.
func Run(t *testing.T, open func(*testing.T) (store media.Store, origin string)) {
	const key = "a1/audio.mp3"
	content := make([]byte, 20<<20) // more than S3 takes in one part
	_, _ = rand.NewChaCha8([32]byte{}).Read(content)
	small := content[:100]

	t.Run("a file comes back whole, and from any offset", func(t *testing.T) {
		s, _ := open(t)
		put(t, s, key, content)
		file, size, err := s.Open(t.Context(), key)
		require.NoError(t, err)
		defer file.Close()
		require.EqualValues(t, len(content), size)
		part := make([]byte, 10)
		_, err = file.ReadAt(part, 17<<20)
		require.NoError(t, err)
		require.Equal(t, content[17<<20:][:10], part)
		for _, offset := range []int64{size - 5, 0} {
			_, err = file.Seek(offset, io.SeekStart)
			require.NoError(t, err)
			rest, err := io.ReadAll(file)
			require.NoError(t, err)
			require.True(t, bytes.Equal(content[offset:], rest))
		}
	})
	t.Run("only a file's own key opens it", func(t *testing.T) {
		s, _ := open(t)
		put(t, s, key, small)
		for _, other := range []string{"a1/audio.wav", "a1", "b2/../" + key, "/" + key} {
			_, _, err := s.Open(t.Context(), other)
			require.ErrorIs(t, err, fs.ErrNotExist, other)
		}
	})
	t.Run("deleting is safe to repeat, and leaves the other files", func(t *testing.T) {
		s, _ := open(t)
		for _, key := range []string{key, "a1/audio.mp3.vtt", "public/b2/cover.jpg"} {
			put(t, s, key, small)
		}
		require.NoError(t, s.Delete(t.Context(), key))
		require.NoError(t, s.Delete(t.Context(), key))
		var keys []string
		for key, err := range s.Keys(t.Context()) {
			require.NoError(t, err)
			keys = append(keys, key)
		}
		require.ElementsMatch(t, []string{"a1/audio.mp3.vtt", "public/b2/cover.jpg"}, keys)
	})
	t.Run("a URL gives exact ranges of its own file, until it expires", func(t *testing.T) {
		s, origin := open(t)
		put(t, s, key, small)
		put(t, s, "b2/audio.mp3", small)
		link := func(life time.Duration) string {
			url, err := s.URL(t.Context(), key, time.Now().Add(life))
			require.NoError(t, err)
			return origin + url
		}
		url := link(30 * 24 * time.Hour)
		status, mediaType, body := fetch(t, url)
		require.Equal(t, []any{http.StatusPartialContent, "audio/mpeg", small[:2]}, []any{status, mediaType, body})
		unsigned, _, _ := strings.Cut(url, "?")
		for _, wrong := range []string{unsigned, strings.Replace(url, "/a1/", "/b2/", 1)} {
			status, _, _ := fetch(t, wrong)
			require.Equal(t, http.StatusForbidden, status, wrong)
		}
		brief := link(time.Second)
		require.Eventually(t, func() bool { status, _, _ := fetch(t, brief); return status == http.StatusForbidden }, time.Minute, 100*time.Millisecond)
	})
}

func put(t *testing.T, s media.Store, key string, content []byte) {
	library := media.Library{Store: s, SpoolDir: t.TempDir(), Room: func() error { return nil }}
	file, err := library.Spool(bytes.NewReader(content), int64(len(content)))
	require.NoError(t, err)
	defer file.Remove()
	require.NoError(t, s.Put(t.Context(), key, file))
}

func fetch(t *testing.T, url string) (status int, mediaType string, body []byte) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	require.NoError(t, err)
	request.Header.Set("Range", "bytes=0-1")
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, response.Header.Get("Content-Type"), body
}
