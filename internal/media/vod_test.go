package media

import (
	"context"
	"crypto/md5"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// The key and the two signatures are the samples in Tencent's "Key Hotlink Protection".
const sampleKey = "24FEQmTzro4V5u3D5epW"

func TestVODSignsAsTencentDoes(t *testing.T) {
	sign := func(addresses string, referrers ...string) string {
		v, err := BehindVOD(nil, "https://vod.example/dir1", sampleKey, referrers)
		require.NoError(t, err)
		return v.sign("dir2/myVideo.mp4", time.Unix(1517400000, 0), addresses, "72d4cd1101")
	}
	const file = "https://vod.example/dir1/dir2/myVideo.mp4?t=5a71afc0&"
	require.Equal(t, file+"us=72d4cd1101&sign=3d8488faeb37d52d6bf63b63c1b171c3", sign(""))
	require.Equal(t, file+"rlimit=3&us=72d4cd1101&sign=c5214f0d5961b13acd558b4957c4dfc5", sign("3"))
	digest := md5.Sum([]byte(sampleKey + "/dir1/dir2/5a71afc0372d4cd1101a.example,*.b.example"))
	require.Equal(t, fmt.Sprintf("%srlimit=3&us=72d4cd1101&whref=a.example,*.b.example&sign=%x", file, digest), sign("3", "a.example", "*.b.example"))
}

type ownURLs struct{ Store }

func (ownURLs) URL(_ context.Context, key string, _ time.Time) (string, error) {
	return Path + key, nil
}

func TestVODLeavesWhatItCannotServeToTheStore(t *testing.T) {
	v, err := BehindVOD(ownURLs{}, "https://vod.example", sampleKey, nil)
	require.NoError(t, err)
	for key, want := range map[string]string{"a/audio.mp3": `^https://vod.example/a/audio.mp3\?t=12c&rlimit=3&us=\w+&sign=\w{32}$`, "a/audio.flac": "^/media/a/audio.flac$"} {
		url, err := v.URL(t.Context(), key, time.Unix(0, 0))
		require.NoError(t, err)
		require.Regexp(t, want, url)
	}
}

func TestVODRefusesSettingsThatCouldNotWork(t *testing.T) {
	for want, settings := range map[string][3]string{
		"address":   {"vod.example", sampleKey, "a.example"},
		"key":       {"https://vod.example", "short", "a.example"},
		"referrers": {"https://vod.example", sampleKey, "https://a.example/"},
	} {
		_, err := BehindVOD(nil, settings[0], settings[1], settings[2:])
		require.ErrorContains(t, err, want)
	}
}
