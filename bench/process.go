package main

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	profileDir     = flag.String("profile", "", "write the server's CPU profile of each race's last round to this folder")
	profileSeconds = flag.Int("profile-seconds", 2, "how long a profile is")
)

// figure returns a field, counted from 0, of one of the server's files in /proc.
func (s *site) figure(file string, field int) int64 {
	text := must(os.ReadFile(fmt.Sprint("/proc/", s.process.Pid, "/", file)))
	return must(strconv.ParseInt(strings.Fields(string(text))[field], 10, 64))
}

// resident returns how many bytes of memory the server holds.
func (s *site) resident() int64 { return s.figure("statm", 1) * int64(os.Getpagesize()) }

// liveHeap returns how many bytes the server's heap holds after a collection.
func (s *site) liveHeap() int {
	_, profile := s.fetch("/admin/profiles/heap?debug=1&gc=1", s.admin)
	return must(strconv.Atoi(regexp.MustCompile(`# HeapAlloc = (\d+)`).FindStringSubmatch(profile)[1]))
}

// cpu returns how much processor time the server has taken, or nothing for a node that another program started.
func (s *site) cpu() time.Duration {
	if s.process == nil {
		return 0
	}
	const user, system, tick = 13, 14, 10 * time.Millisecond
	return time.Duration(s.figure("stat", user)+s.figure("stat", system)) * tick
}

// profile starts a CPU profile, if -profile asks and the round is the last, and returns what waits for it.
func (s *site) profile(name string, round int) (wait func()) {
	if *profileDir == "" || round != *rounds {
		return func() {}
	}
	profiled := make(chan struct{})
	go func() {
		defer close(profiled)
		ask := must(http.NewRequest(http.MethodGet, fmt.Sprintf("http://%s/api/v1/admin/profiles/cpu?seconds=%d", s.address, *profileSeconds), nil))
		ask.Header.Set("Authorization", "Bearer "+s.admin.Token)
		answer, err := http.DefaultClient.Do(ask)
		check(err)
		defer answer.Body.Close()
		check(os.WriteFile(filepath.Join(*profileDir, name+".pprof"), must(io.ReadAll(answer.Body)), 0o644))
	}()
	return func() { <-profiled }
}
