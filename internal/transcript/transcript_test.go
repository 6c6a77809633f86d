package transcript

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const (
	srt  = "1\n00:00:01,500 --> 00:00:03,000\n<i>你好</i>\nthere\n\n2\n01:00:00,000 --> 01:00:02,000\n1984\n"
	want = "WEBVTT\n\n00:00:01.500 --> 00:00:03.000\n你好\nthere\n\n01:00:00.000 --> 01:00:02.000\n1984\n"
)

func converted(t testing.TB, file string) string {
	cues, err := Parse([]byte(file))
	require.NoError(t, err, file)
	return string(VTT(cues))
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(srt)
	require.NoError(t, err)
	for _, file := range []string{
		srt, want, wide, "\ufeff" + srt, "My show\n\n" + srt + "\n\n",
		strings.ReplaceAll(srt, "\n", "\r\n"), strings.ReplaceAll(srt, "\n", "\r"), strings.ReplaceAll(srt, "\n", " \n\n"), strings.ReplaceAll(srt, "\n\n", "\n"),
		"WEBVTT x\n\nSTYLE\n::cue { color: red }\n\nb\n1:00:00.000-->1:00:02.000\n1984\n\nNOTE n\n\na\n00:01.5 --> 00:03.000 align:start\n{\\an8}<c.x>你<00:02.000>好</c>\nthere\n",
	} {
		assert.Equal(t, want, converted(t, file), "%q", file)
	}
}

func TestTextStaysText(t *testing.T) {
	vtt := converted(t, "00:01.000 --> 00:02.000\n<v.loud Ann &amp; Bo><script>a --> b</script>&#10;&#10;x < y\n")
	assert.Equal(t, "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\n<v Ann &amp; Bo>&lt;script&gt;a --&gt; b&lt;/script&gt; x &lt; y\n", vtt)
	assert.Equal(t, "Ann & Bo: <script>a --> b</script> x < y\n", Words([]byte(vtt)))
}

func TestARefusalNamesTheCause(t *testing.T) {
	for file, cause := range map[string]string{
		"just prose": "no timed text",
		"1\n00:00:01,000 --> 00:00:02,000\n\xc4\xe3\xba\xc3": "Line 3 is not UTF-8",
		"1\n00:00:01,000 --> soon\nx":                        "Line 2 should be two times",
		"1\n00:00:03,000 --> 00:00:02,000\nx":                "ends before it starts",
	} {
		_, err := Parse([]byte(file))
		assert.ErrorContains(t, err, cause)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(srt))
	f.Add([]byte("00:01.000 --> 00:02.000\n<v Ann>a &lt;b&gt;\n"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if cues, err := Parse(file); err == nil {
			vtt := string(VTT(cues))
			require.Equal(t, len(cues), strings.Count(vtt, "-->"))
			require.Equal(t, len(cues), strings.Count(vtt, "\n\n"))
			require.Equal(t, strings.Count(vtt, "<v "), strings.Count(vtt, "<"))
		}
	})
}
