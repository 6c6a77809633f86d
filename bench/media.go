package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

const nginxConfig = `
daemon off;
worker_processes %d;
pid nginx.pid;
events { worker_connections 4096; }
http {
	access_log off;
	sendfile on;
	keepalive_requests 100000000;
	open_file_cache max=100;
	client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
	server { listen %s; root .; }
}`

func init() {
	races["upload"] = func(r *rig) {
		s := r.product()
		album := call[created](s, "POST /albums", s.admin, object{"title": "Long"}).ID
		size := int64(scaled(2 << 30))
		for name, send := range map[string]func(){
			"tus":       func() { s.uploadByTus(album, size) },
			"multipart": func() { s.upload(album, size) },
		} {
			began := time.Now()
			added := s.addedMemory(send)
			r.note(fmt.Sprintf("Memory that a %d MiB upload adds (%s)", size>>20, name),
				fmt.Sprintf("%d MB, at %.0f MB/s", added/1e6, float64(size)/1e6/time.Since(began).Seconds()), "under 100 MB")
		}
	}

	races["streaming"] = func(r *rig) {
		data := r.folder("data")
		s := r.product("--data", data)
		ours := s.longTrack()

		dir, nginx := r.folder("nginx"), freeAddress()
		check(os.Chmod(dir, 0o755))
		stored, _, _ := strings.Cut(ours, "?")
		check(os.Link(filepath.Join(data, stored), filepath.Join(dir, "audio.mp3"))) // the very same file, in the same pages of memory
		check(os.Chmod(filepath.Join(dir, "audio.mp3"), 0o644))
		check(os.WriteFile(filepath.Join(dir, "nginx.conf"), fmt.Appendf(nil, nginxConfig, runtime.NumCPU(), nginx), 0o644))
		r.start(exec.Command(program("nginx", "/usr/sbin/nginx"), "-p", dir, "-c", "nginx.conf", "-e", "stderr"), nginx)

		for _, part := range []int{64 << 10, 1 << 20} {
			r.compare(fmt.Sprintf("Audio in ranges of %d KiB", part>>10), "nginx with sendfile", 0.7,
				func(round int) result { return s.timed(fmt.Sprint("streaming-", part>>10), round, ranges(ours, part)) },
				ranges("/audio.mp3", part).at(nginx))
		}
	}
}

const trackBytes = 64 << 20

// longTrack uploads a track, and returns where to hear it.
func (s *site) longTrack() (path string) {
	track := s.upload(call[created](s, "POST /albums", s.admin, object{"title": "Long"}).ID, trackBytes)
	return call[struct{ URL string }](s, "GET /tracks/"+track+"/playback", s.admin, nil).URL
}

// ranges returns a round of requests for parts of that track.
func ranges(path string, partBytes int) load {
	requests, places := make([][]byte, 1000), rand.New(rand.NewPCG(1, 2))
	for i := range requests {
		from := places.IntN(trackBytes - partBytes)
		requests[i] = request("GET "+path, "", nil, fmt.Sprintf("Range: bytes=%d-%d", from, from+partBytes-1))
	}
	return load{count: scaled(2 << 30 / partBytes), connections: 64, request: cycle(requests)}
}

// frames is an MP3 without end.
type frames struct{ at int }

var frameRun = bytes.Repeat(append([]byte{0xff, 0xfb, 0x94, 0}, make([]byte, 380)...), 256)

func (f *frames) Read(p []byte) (int, error) {
	n := copy(p, frameRun[f.at:])
	f.at = (f.at + n) % len(frameRun)
	return n, nil
}

func mp3(size int64) io.Reader { return io.LimitReader(new(frames), size) }

// send makes one request as the administrator, and returns the id in its answer, if it has one.
func (s *site) send(route string, body io.Reader, headers ...string) string {
	method, path, _ := strings.Cut(route, " ")
	request := must(http.NewRequest(method, "http://"+s.address+"/api/v1"+path, body))
	request.Header.Set("Authorization", "Bearer "+s.admin.Token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	check(err)
	defer response.Body.Close()
	var answer created
	if text := must(io.ReadAll(response.Body)); response.StatusCode/100 != 2 {
		panic(route + ": " + string(text))
	} else if len(text) > 0 {
		check(json.Unmarshal(text, &answer))
	}
	return answer.ID
}

func (s *site) upload(album string, size int64) (track string) {
	form := io.MultiReader(strings.NewReader("--edge\r\nContent-Disposition: form-data; name=file; filename=long.mp3\r\n\r\n"),
		mp3(size), strings.NewReader("\r\n--edge--\r\n"))
	return s.send("POST /albums/"+album+"/tracks", form, "Content-Type", "multipart/form-data; boundary=edge")
}

func (s *site) uploadByTus(album string, size int64) {
	id := s.send("POST /albums/"+album+"/uploads", nil, "Upload-Length", fmt.Sprint(size))
	s.send("PATCH /uploads/"+id, mp3(size), "Content-Type", "application/offset+octet-stream", "Upload-Offset", "0")
}

// addedMemory returns by how many bytes the server's resident memory rose, at its peak, during some work.
func (s *site) addedMemory(work func()) int64 {
	before, done := s.resident(), make(chan struct{})
	go func() { work(); close(done) }()
	for peak := before; ; {
		select {
		case <-done:
			return max(peak, s.resident()) - before
		case <-time.After(10 * time.Millisecond):
			peak = max(peak, s.resident())
		}
	}
}
