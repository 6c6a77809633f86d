package main

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	mathrand "math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pquerna/otp/totp"
	"github.com/tidwall/gjson"

	"storyhall/internal/audio"
	"storyhall/internal/client"
	"storyhall/internal/httpapi"
)

// trial is one timed call with its steps before. A step is "WHO METHOD PATH BODY", in which $kind is the trial's one
// thing of that kind, and ${.path} is a part of the latest answer that has it.
type trial struct {
	*timedSite
	changes bool // the things that it draws from the stock are not put back
	made    map[string]string
	tokens  map[string]string // by the id of each person
	answers []gjson.Result
}

func newTrial(s *timedSite, changes bool) *trial {
	return &trial{timedSite: s, changes: changes, made: map[string]string{}, tokens: map[string]string{}}
}

// run takes steps that must succeed.
func (t *trial) run(steps ...string) {
	for _, step := range steps {
		a := exchange(t.request(step))
		if a.status >= 400 {
			panic(fmt.Sprintf("%.60s: %s", step, a.refusal()))
		}
		t.answers = append(t.answers, gjson.ParseBytes(a.start))
	}
}

func (t *trial) expand(text string) string {
	return os.Expand(text, func(name string) string {
		path, ofAnswer := strings.CutPrefix(name, ".")
		if !ofAnswer {
			return t.thing(name)
		}
		for _, answer := range slices.Backward(t.answers) {
			if part := answer.Get(path); part.Exists() {
				return part.String()
			}
		}
		panic("no answer has " + path)
	})
}

func (t *trial) thing(kind string) string {
	if _, made := t.made[kind]; !made {
		t.made[kind] = t.obtain(kind)
	}
	return t.made[kind]
}

// obtain draws a thing from the stock, or else makes one.
func (t *trial) obtain(kind string) string {
	if stocked := t.More[kind]; len(stocked) > 0 {
		at := mathrand.IntN(len(stocked))
		if t.changes && things[kind] != nil {
			t.More[kind] = slices.Concat(stocked[:at], stocked[at+1:])
		}
		return stocked[at]
	}
	if steps := things[kind]; steps != nil {
		own := *t
		own.answers = nil
		own.run(steps[:len(steps)-1]...)
		return own.expand(steps[len(steps)-1])
	}
	if u, is := t.person(kind); is {
		t.tokens[u.ID] = u.Token
		return u.ID
	}
	return t.value(kind)
}

// person returns one who takes steps. The fan and the other have a long history. So has the spare, who is not used again.
func (t *trial) person(kind string) (_ user, is bool) {
	const regulars = 25 // in each half of the users who are never spared
	switch kind {
	case "stranger":
		return user{}, true
	case "admin":
		return t.admin, true
	case "fan":
		return t.Users[mathrand.IntN(regulars)], true
	case "other":
		return t.Users[regulars+mathrand.IntN(regulars)], true
	case "spare":
		if last := len(t.Users) - 1; last >= 2*regulars {
			defer func() { t.Users = t.Users[:last] }()
			return t.Users[last], true
		}
		fallthrough
	case "newcomer":
		return t.signUp(1, 1e6)[0], true
	}
	return user{}, false
}

func (t *trial) value(name string) string {
	switch name {
	case "unique":
		return "u" + strings.ToLower(rand.Text()[:12])
	case "number":
		return fmt.Sprint(1e8 + mathrand.IntN(1e8))
	case "password":
		return password
	case "today":
		return time.Now().Format(time.DateOnly)
	case "soon":
		return time.Now().UTC().AddDate(0, 1, 0).Format(time.RFC3339)
	case "word":
		title := []rune(strings.Fields(someEntries()[mathrand.IntN(len(someEntries()))].Title)[0])
		return url.QueryEscape(string(title[:min(len(title), 2+mathrand.IntN(4))]))
	case "place":
		return fmt.Sprintf("%.4f,%.4f", 39.8+mathrand.Float64()/4, 116.2+mathrand.Float64()/3)
	case "otp":
		return must(totp.GenerateCode(t.expand("${.secret}"), time.Now()))
	case "operator_key":
		return t.operatorKey()
	case "feed_url":
		return t.feedURL
	}
	panic("nothing says how to make a " + name)
}

var someEntries = sync.OnceValue(func() []entry { return grownCatalogue(1000) })

// request builds a step's request. Its body is JSON, or @audio, @image, or @part, or @text or @wanted and then a text.
func (t *trial) request(step string) *http.Request {
	words := strings.SplitN(step+" ", " ", 4)
	by := client.Client{Server: "http://" + t.address}
	who := t.thing(words[0])
	by.Token = t.tokens[who]
	method, path, text := words[1], t.expand(words[2]), strings.TrimSpace(t.expand(words[3]))
	var body any
	switch kind, rest, _ := strings.Cut(text, " "); kind {
	case "":
	case "@audio":
		body = client.Form("Chapter.wav", bytes.NewReader(freshAudio()), nil)
	case "@wanted":
		body = client.Body{Type: "multipart/form-data; boundary=edge",
			Reader: strings.NewReader("--edge\r\nContent-Disposition: form-data; name=wanted\r\n\r\n" + rest + "\r\n--edge--\r\n")}
	case "@part":
		body = client.Body{Reader: bytes.NewReader(freshAudio()), Type: "application/offset+octet-stream"}
	case "@image":
		body = client.Body{Reader: bytes.NewReader(freshImage()), Type: "image/jpeg"}
	case "@text":
		body = client.Body{Reader: strings.NewReader(rest), Type: "text/plain"}
	default:
		body = client.Body{Reader: strings.NewReader(text), Type: httpapi.JSON}
	}
	r := must(by.Request(context.Background(), strings.Replace(method, "page", "GET", 1)+" "+strings.TrimPrefix(path, httpapi.Prefix), body))
	if method == "page" {
		r.URL = must(url.Parse(by.Server + path))
	} else if strings.Contains(path, "/uploads") {
		r.Header.Set("Tus-Resumable", "1.0.0")
		r.Header.Set("Upload-Length", fmt.Sprint(len(freshAudio())))
		r.Header.Set("Upload-Offset", "0")
	}
	return r
}

// freshAudio returns five seconds of noise that no site has yet.
func freshAudio() []byte {
	const rate = 8000
	sound := make([]int16, 5*rate)
	for i := range sound {
		sound[i] = int16(mathrand.Int())
	}
	return audio.WAV(sound, rate)
}

// freshImage returns a JPEG file that no site has yet.
func freshImage() []byte {
	picture, shift := image.NewGray(image.Rect(0, 0, 600, 600)), mathrand.IntN(1<<20)
	for i := range picture.Pix {
		picture.Pix[i] = byte(i%600*shift>>18 + i/600)
	}
	var file bytes.Buffer
	check(jpeg.Encode(&file, picture, nil))
	return file.Bytes()
}

// exchanged is an answer, and the time until its end or, of a stream of events, until the end of its first.
type exchanged struct {
	status int
	start  []byte
	bytes  int64
	took   time.Duration
}

func (a exchanged) refusal() string {
	return fmt.Sprint(a.status, " ", gjson.GetBytes(a.start, "code").Str, " ", gjson.GetBytes(a.start, "detail").Str)
}

// browser follows no redirect, and so asks nobody but the site.
var browser = http.Client{
	Timeout:       5 * time.Minute,
	Transport:     &http.Transport{DisableCompression: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func exchange(r *http.Request) exchanged {
	began := time.Now()
	response, err := browser.Do(r)
	check(err)
	defer response.Body.Close()
	a := exchanged{status: response.StatusCode}
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		for lines := bufio.NewReader(response.Body); !bytes.HasPrefix(a.start, []byte("data:")); a.bytes += int64(len(a.start)) {
			a.start = must(lines.ReadBytes('\n'))
		}
	} else {
		a.start = must(io.ReadAll(io.LimitReader(response.Body, 1<<20)))
		a.bytes = int64(len(a.start)) + must(io.Copy(io.Discard, response.Body))
	}
	a.took = time.Since(began)
	return a
}
