package scenarios_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/internal/access"
	"storyhall/internal/audio"
	"storyhall/internal/client"
	"storyhall/test/sitetest"
)

func beginUpload(u *sitetest.User, target string, length int) *sitetest.Answer {
	return u.Call("POST "+target+"/uploads", nil, "Tus-Resumable", "1.0.0", "Upload-Length", strconv.Itoa(length),
		"Upload-Metadata", "filetype,filename "+base64.StdEncoding.EncodeToString([]byte("第一章.wav")))
}

func tusPart(data io.Reader) client.Body {
	return client.Body{Reader: data, Type: "application/offset+octet-stream"}
}

func sendPart(u *sitetest.User, id string, offset int, part []byte) *sitetest.Answer {
	return u.Call("PATCH /uploads/"+id, tusPart(bytes.NewReader(part)), "Tus-Resumable", "1.0.0", "Upload-Offset", strconv.Itoa(offset))
}

func heardBy(u *sitetest.User, track string) []byte {
	return u.Fetch("GET " + u.OK("GET /tracks/"+track+"/playback", nil).Str("url")).Is(200).Body
}

func TestAnUploadResumesAfterAStalledPartAndARestart(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ann, bo := s.SignUp("ann", access.Creator), s.SignUp("bob", access.Creator)
	album, file := ann.OK("POST /albums", M{"title": "Stories"}).ID(), sitetest.Tone(10*time.Second)
	require.Contains(t, s.Stranger.Call("OPTIONS /albums/"+album+"/uploads", nil).Is(204).Header.Get("Tus-Extension"), "creation")
	begun := beginUpload(ann, "/albums/"+album, len(file)).Is(201)
	id := begun.ID()
	offset := func() int {
		n, err := strconv.Atoi(ann.Fetch("HEAD "+begun.Header.Get("Location"), "Tus-Resumable", "1.0.0").Is(200).Header.Get("Upload-Offset"))
		require.NoError(t, err)
		return n
	}
	require.Equal(t, "1000", sendPart(ann, id, 0, file[:1000]).Is(204).Header.Get("Upload-Offset"))
	sendPart(ann, id, 0, file).Refused(409, "wrong_offset")
	sendPart(ann, id, 1000, file).Refused(413, "too_large")
	sendPart(bo, id, 1000, file[1000:]).Refused(404, "no_such_upload")

	// The server asks for the body once it holds the upload. The part then stalls, and must not block its successor.
	body, stalled := io.Pipe()
	request, err := client.Client{Server: s.URL, Token: ann.Token}.Request(t.Context(), "PATCH /uploads/"+id, tusPart(body))
	require.NoError(t, err)
	request.Header.Set("Upload-Offset", "1000")
	request.Header.Set("Expect", "100-continue")
	go func() {
		if answer, err := (&http.Transport{ExpectContinueTimeout: time.Minute, DisableKeepAlives: true}).RoundTrip(request); err == nil {
			answer.Body.Close()
		}
	}()
	_, err = stalled.Write(file[1000:50_000])
	require.NoError(t, err)
	require.GreaterOrEqual(t, offset(), 1000)
	stalled.CloseWithError(io.ErrUnexpectedEOF)

	s.Restart()
	at := offset()
	track := sendPart(ann, id, at, file[at:]).Is(204).Header.Get("Storyhall-Track")
	sendPart(ann, id, len(file), nil).Is(204)
	ann.OK("GET /uploads/"+id, nil).Has(M{"offset": len(file), "track_id": track, "number": 1})
	ann.OK("GET /albums/"+album+"/tracks", nil).Has(M{"items.#": 1, "items.0.title": "第一章", "items.0.duration_ms": 10_000})
	require.Equal(t, file, heardBy(ann, track))
}

func TestAnUploadToAPublishedAlbumWaitsForItsReleaseTime(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	album, file := "/albums/"+s.Admin.OK("POST /albums", M{"title": "Stories"}).ID(), sitetest.Tone(time.Second)
	s.Admin.OK("POST "+album+"/publish", nil)
	later := s.Now().Add(time.Hour).Format(time.RFC3339)
	send := func(route, releaseAt string) *sitetest.Answer {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		part, err := form.CreateFormFile("file", "one.wav")
		require.NoError(t, err)
		_, err = part.Write(file)
		require.NoError(t, errors.Join(err, form.WriteField("release_at", releaseAt), form.Close()))
		return s.Admin.Call(route, client.Body{Reader: &body, Type: form.FormDataContentType()})
	}
	send("POST "+album+"/tracks", "tomorrow").Refused(422, "invalid")
	track := send("POST "+album+"/tracks", later).Is(201).ID()
	send("PUT /tracks/"+track+"/audio", later).Refused(422, "invalid")
	id := s.Admin.Call("POST "+album+"/uploads", nil, "Upload-Length", strconv.Itoa(len(file)),
		"Upload-Metadata", "filename dHdvLndhdg==,release_at "+base64.StdEncoding.EncodeToString([]byte(later))).Is(201).ID()
	sendPart(s.Admin, id, 0, file).Is(204)

	s.Stranger.OK("GET "+album+"/tracks", nil).Has(M{"items.#": 0})
	s.Advance(61 * time.Minute)
	s.Eventually("both are released", func() bool { return len(s.Stranger.OK("GET "+album+"/tracks", nil).Strings("items.#.id")) == 2 })
}

func TestUploadsAreGuardedAndBounded(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ann, bo := s.SignUp("ann", access.Creator), s.SignUp("bob", access.Creator)
	album := "/albums/" + ann.OK("POST /albums", M{"title": "Stories"}).ID()
	beginUpload(s.Stranger, album, 9).Is(401)
	beginUpload(bo, album, 9).Is(403)
	beginUpload(ann, album, 0).Refused(422, "invalid")
	beginUpload(ann, album, 4<<30+1).Refused(413, "too_large")
	ann.Call("POST "+album+"/uploads", nil, "Tus-Resumable", "0.2.2").Refused(412, "tus_version")

	id := beginUpload(ann, album, 9).ID()
	ann.Call("PATCH /uploads/"+id, M{}).Refused(415, "tus_type")
	sendPart(ann, id, 0, []byte("not audio")).Refused(422, "unreadable_audio")
	ann.Call("GET /uploads/"+id, nil).Refused(404, "no_such_upload")

	for range 100 {
		id = beginUpload(ann, album, 9).Is(201).ID()
	}
	beginUpload(ann, album, 9).Refused(409, "too_many_uploads")
	ann.OK("DELETE /uploads/"+id, nil)
	id = beginUpload(ann, album, 9).Is(201).ID()
	s.Advance(73 * time.Hour)
	ann.Call("GET /uploads/"+id, nil).Refused(404, "no_such_upload")
	beginUpload(ann, album, 9).Is(201)
}

// withID3 adds to a WAV file a tag with a title in GBK, a chapter and a cover.
func withID3(wav, cover []byte) []byte {
	frame := func(name, body string) string {
		return name + string(binary.BigEndian.AppendUint32(nil, uint32(len(body)))) + "\x00\x00" + body
	}
	frames := frame("TIT2", "\x00\xba\xec\xc2\xa5\xc3\xce") + frame("APIC", "\x00image/png\x00\x03\x00"+string(cover)) +
		frame("CHAP", "c\x00\x00\x00\x03\xe8"+strings.Repeat("\x00", 12)+frame("TIT2", "\x03楔子"))
	n := len(frames)
	tag := append([]byte{'I', 'D', '3', 3, 0, 0, 0, byte(n >> 14), byte(n >> 7 & 127), byte(n & 127)}, frames...)
	return slices.Concat(wav, binary.LittleEndian.AppendUint32([]byte("id3 "), uint32(len(tag))), tag)
}

func TestAnUploadBringsItsTagsAndTakesATranscript(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	album, _ := s.Publish(M{"title": "书", "lang": "zh"})
	track := s.Admin.Upload(album, "01.mp3", withID3(sitetest.Tone(2*time.Second), sitetest.GreyImage(600, 600))).Is(201).ID()
	details := s.Stranger.OK("GET /tracks/"+track, nil).Has(M{"title": "红楼梦", "chapters.0.start_ms": 1000, "chapters.0.title": "楔子"})
	s.Stranger.Fetch("GET " + details.Str("cover_url")).Is(200)
	s.Admin.Upload(album, "02.wav", withID3(sitetest.Tone(2*time.Second), []byte("no image"))).Is(201)

	transcribe := func(words string) *sitetest.Answer {
		return s.Admin.Call("PUT /tracks/"+track+"/transcript", client.Body{Reader: strings.NewReader("1\r\n00:00:01,000 --> 00:00:02,000\r\n" + words)})
	}
	s.Admin.OK("PUT /admin/word-list", M{"words": []string{"赌博"}})
	transcribe("<b>賭</b>博").Refused(422, "listed_word")
	transcribe("").Refused(422, "unreadable_transcript")
	transcribe("<img>").Is(200)
	vtt := s.Stranger.Fetch("GET " + s.Stranger.OK("GET /tracks/"+track, nil).Str("transcript_url"))
	require.Equal(t, "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\n&lt;img&gt;\n", string(vtt.Body))
	s.Admin.OK("DELETE /tracks/"+track+"/transcript", nil)
	s.Stranger.OK("GET /tracks/"+track, nil).Has(M{"transcript_url": ""})
}

func TestPreviewsFollowTheTermsAndTheAudio(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ann, buyer := s.NewCreator("ann"), s.SignUp("buyer").Credit(500)
	album, first := ann.OK("POST /albums", M{"title": "Paid", "price": 500}).ID(), sitetest.Tone(10*time.Second)
	track := ann.Upload(album, "one.wav", first).ID()
	ann.OK("POST /albums/"+album+"/publish", nil)
	s.ApproveAll()
	buyer.Buy(album)
	s.Stranger.Call("GET /tracks/"+track+"/playback", nil).Refused(402, "purchase_required")

	previewed := func(seconds int, of []byte) {
		t.Helper()
		s.Eventually("the preview", func() bool { return s.Stranger.OK("GET /tracks/"+track, nil).Int("preview_ms") == 1000*seconds })
		clip := heardBy(s.Stranger, track)
		require.Equal(t, of[44:44+16_000*seconds], clip[44:])
		url := s.Stranger.OK("GET /tracks/"+track+"/playback", nil).Has(M{"preview": true}).Str("url")
		part := s.Stranger.Fetch("GET "+url, "Range", "bytes=0-1").Is(206)
		require.Equal(t, fmt.Sprint("RI bytes 0-1/", len(clip)), string(part.Body)+" "+part.Header.Get("Content-Range"))
		if strings.HasPrefix(url, "/") { // S3 signs an address for one method
			require.Equal(t, strconv.Itoa(len(clip)), s.Stranger.Fetch("HEAD "+url).Is(200).Header.Get("Content-Length"))
		}
	}
	for _, seconds := range []int{5, 2} {
		ann.OK("PUT /albums/"+album+"/terms", M{"price": 500, "free_seconds": seconds})
		previewed(seconds, first)
	}

	second := audio.WAV(slices.Repeat([]int16{7}, 8000*6), 8000)
	ann.OK("PUT /tracks/"+track+"/audio", client.Form("new.wav", bytes.NewReader(first[:9000]), nil))
	sendPart(ann, beginUpload(ann, "/tracks/"+track, len(second)).ID(), 0, second).Is(204)
	require.Equal(t, first, heardBy(buyer, track), "until the new audio has passed")
	s.ApproveAll()
	require.Equal(t, second, heardBy(buyer, track))
	previewed(2, second)
	s.Stranger.OK("GET /tracks/"+track, nil).Has(M{"title": "one", "duration_ms": 6000})
}

func TestUploadedFilesThatNoTrackUsesAreDeleted(t *testing.T) {
	sitetest.EmbeddedOnly(t)
	t.Parallel()
	s := sitetest.Start(t)
	_, tracks := s.Publish(M{"title": "Kept"}, "replaced", "deleted", "untouched")
	draft := s.Admin.OK("POST /albums", M{"title": "Draft"}).ID()
	s.Admin.Upload(draft, "one.wav", sitetest.Tone(time.Second))
	s.Admin.OK("DELETE /albums/"+draft, nil)
	s.Admin.OK("PUT /tracks/"+tracks[0]+"/audio", client.Form("new.wav", bytes.NewReader(sitetest.Tone(time.Second)), nil))
	s.Admin.OK("DELETE /tracks/"+tracks[1], nil)
	stored := func() int {
		files, err := filepath.Glob(filepath.Join(s.Dir, "media", "*", "audio.wav"))
		require.NoError(t, err)
		return len(files)
	}
	require.Equal(t, 5, stored())
	s.Advance(49 * time.Hour)
	s.Eventually("two files are left", func() bool { return stored() == 2 })
	require.Equal(t, sitetest.Tone(time.Second), heardBy(s.Stranger, tracks[0]))
	require.Equal(t, sitetest.Tone(2*time.Second), heardBy(s.Stranger, tracks[2]))
}
