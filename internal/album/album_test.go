package album_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/terms"
)

func TestAPreviewIsNeverMoreThanTheTermsOffer(t *testing.T) {
	for name, spoil := range map[string]func(*album.Album, *album.Track){
		"the free seconds shrank": func(a *album.Album, _ *album.Track) { a.Terms.FreeSeconds = 29 },
		"the album is private":    func(a *album.Album, _ *album.Track) { a.Private = true },
		"the audio was replaced":  func(_ *album.Album, t *album.Track) { t.Audio.Key = "new/audio.mp3" },
		"the track is not out":    func(_ *album.Album, t *album.Track) { t.Status = album.Scheduled },
	} {
		a := album.Album{Status: album.Published, Terms: terms.Terms{Access: terms.Paid, FreeSeconds: 30}}
		track := album.Track{Status: album.Published, Preview: events.Preview{Of: "old/audio.mp3", Seconds: 30, Audio: events.Audio{Key: "clip/audio.mp3"}}}
		track.Audio.Key = "old/audio.mp3"
		_, before := a.Preview(track)
		spoil(&a, &track)
		_, after := a.Preview(track)
		require.Equal(t, []bool{true, false}, []bool{before, after}, name)
	}
}
