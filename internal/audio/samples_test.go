package audio

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The folder audio in STORYHALL_SAMPLES holds files from real encoders, and expected.json with what each should give.
func TestFilesFromRealEncoders(t *testing.T) {
	if os.Getenv("STORYHALL_SAMPLES") == "" {
		t.Skip("STORYHALL_SAMPLES names no folder of real files")
	}
	dir := filepath.Join(os.Getenv("STORYHALL_SAMPLES"), "audio")
	data, err := os.ReadFile(filepath.Join(dir, "expected.json"))
	require.NoError(t, err)
	var expected map[string]struct {
		Duration             float64
		Title, Artist, Album string
		Track                int
		HasCover             bool `json:"has_cover"`
		Chapters             []struct {
			Start float64
			Title string
		}
	}
	require.NoError(t, json.Unmarshal(data, &expected))
	require.NotEmpty(t, expected)
	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			file, err := os.ReadFile(filepath.Join(dir, name))
			require.NoError(t, err)
			lang := "en"
			if strings.Contains(name, "-zh-") {
				lang = "zh"
			}
			got := probed(t, file, lang)
			assert.InDelta(t, want.Duration, got.Duration.Seconds(), 0.1)
			assert.Equal(t, []any{want.Title, want.Artist, want.Album, want.Track, want.HasCover},
				[]any{got.Title, got.Artist, got.Album, got.Track, got.Cover != nil})
			require.Len(t, got.Chapters, len(want.Chapters))
			for i, chapter := range want.Chapters {
				assert.Equal(t, chapter.Title, got.Chapters[i].Title)
				assert.InDelta(t, chapter.Start, got.Chapters[i].Start.Seconds(), 0.01)
			}
			clip := probed(t, clipped(t, file, 600*time.Millisecond), "")
			assert.InDelta(t, 0.53, clip.Duration.Seconds(), 0.0701)
		})
	}
}
