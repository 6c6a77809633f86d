package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"mime/multipart"
)

// An album of 2,000 tracks must open within 1.5 times the time of one of 20: at two thirds of its rate.
func init() {
	races["long-album"] = func(r *rig) {
		s := r.product()
		listener, albums := s.signUp(1, 1)[0], s.publish(2, paidAlbum)
		long, short := albums[0], albums[1]
		s.fillAlbum(long, 2000)
		s.fillAlbum(short, 20)
		s.caughtUp()

		race := func(work, name string, count int, routes ...string) {
			opening := func(album string) load {
				var requests [][]byte
				for _, route := range routes {
					requests = append(requests, request(fmt.Sprintf(route, album), listener.Token, nil))
				}
				return load{address: s.address, count: scaled(count), request: cycle(requests)}
			}
			r.compare(work, "an album of 20 tracks", 1/1.5,
				func(round int) result { return s.timed(name, round, opening(long)) },
				func(int) result { return opening(short).run() })
		}
		race("Opening an album of 2,000 tracks (API)", "long-album", 40_000, "GET /api/v1/albums/%s", "GET /api/v1/albums/%s/tracks")
		race("Opening an album of 2,000 tracks (page)", "long-album-page", 8000, "GET /albums/%s")
	}
}

// fillAlbum uploads that many tracks, each a tenth of a second of silence.
func (s *site) fillAlbum(album string, tracks int) {
	const samples = 800
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file := must(form.CreateFormFile("file", "Chapter.wav"))
	for _, part := range []any{
		[]byte("RIFF"), uint32(36 + samples), []byte("WAVEfmt "), uint32(16),
		[]uint16{1, 1}, []uint32{8000, 8000}, []uint16{1, 8}, []byte("data"), uint32(samples), bytes.Repeat([]byte{128}, samples),
	} {
		check(binary.Write(file, binary.LittleEndian, part))
	}
	check(form.Close())
	upload := append(request("POST /api/v1/albums/"+album+"/tracks", s.admin.Token, nil,
		"Content-Type: "+form.FormDataContentType(), fmt.Sprint("Content-Length: ", body.Len())), body.Bytes()...)
	load{address: s.address, count: tracks, connections: 16, request: cycle([][]byte{upload})}.run()
}
