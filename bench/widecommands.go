package main

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// helpLine is how the help names a command.
var helpLine = regexp.MustCompile(`(?m)^  ([a-z]+)`)

// commandJobs returns the jobs of the command line, in an order in which they can run, and then one that fails for each
// command that they leave out.
func (r *rig) commandJobs() []job {
	backup := func(s *timedSite) string { return filepath.Join(r.dir, s.size.name+".backup") }
	plain := func(line string) func(*timedSite) timing {
		return func(s *timedSite) timing { return r.command(s, strings.Fields(newTrial(s, false).expand(line))...) }
	}
	jobs := []job{
		{what: "storyhall version", call: plain("version")},
		{what: "storyhall import FOLDER", call: func(s *timedSite) timing { return r.command(s, "import", "--publish", r.albumFolder()) }},
		{what: "storyhall recover", call: func(s *timedSite) timing {
			return r.command(s, "recover", "--data", s.data, newTrial(s, true).thing("newcomer"))
		}},
		{what: "storyhall events --entity", call: plain("events --entity $album")},
		{what: "storyhall events", wholeLog: true, call: plain("events")},
		{what: "storyhall audit", wholeLog: true, call: plain("audit")},
		{what: "storyhall replay", wholeLog: true, call: plain("replay")},
		{what: "storyhall backup", wholeLog: true, call: func(s *timedSite) timing { return r.command(s, "backup", backup(s)) }},
		{what: "storyhall restore", wholeLog: true, call: func(s *timedSite) timing {
			to := r.folder("restored")
			defer os.Remove(backup(s))
			defer os.RemoveAll(to)
			return r.command(nil, "restore", backup(s), "--data", to)
		}},
		{what: "storyhall serve", call: r.restartTimed},
		{what: "storyhall move", wholeLog: true, call: func(s *timedSite) timing {
			if *onCluster {
				return s.moved
			}
			s.stop(os.Interrupt)
			return r.command(nil, "move", "--data", s.data, "--to-data", r.folder("moved"))
		}},
	}
	for _, found := range helpLine.FindAllStringSubmatch(string(must(exec.Command(r.binary, "--help").Output())), -1) {
		if !slices.ContainsFunc(jobs, func(j job) bool { return strings.Fields(j.what)[1] == found[1] }) {
			jobs = append(jobs, job{what: "storyhall " + found[1], call: func(*timedSite) timing { panic("commandJobs has no line for it") }})
		}
	}
	return jobs
}

// command times a command line, which talks to a site as its administrator if one is given.
func (r *rig) command(s *timedSite, args ...string) timing {
	var complaint strings.Builder
	run := exec.Command(r.binary, args...)
	if run.Stderr = &complaint; s != nil {
		run.Env = append(os.Environ(), "STORYHALL_SERVER=http://"+s.address, "STORYHALL_TOKEN="+s.admin.Token)
	}
	output, began := must(run.StdoutPipe()), time.Now()
	check(run.Start())
	printed := must(io.Copy(io.Discard, output))
	if err := run.Wait(); err != nil {
		return timing{failed: true, note: fmt.Sprintf("REFUSED: %.200s", complaint.String())}
	}
	return timing{took: time.Since(began), bytes: printed}
}

// restartTimed stops a site's node, and times its start until it says that it is ready.
func (r *rig) restartTimed(s *timedSite) timing {
	s.stop(os.Interrupt)
	admin, began := s.admin, time.Now()
	s.site = r.serve(s.flags...)
	s.admin = admin
	return timing{took: time.Since(began)}
}

// albumFolder returns a new folder of ten short tracks.
func (r *rig) albumFolder() string {
	dir := r.folder(rand.Text())
	for i := range 10 {
		check(os.WriteFile(filepath.Join(dir, fmt.Sprintf("Chapter %d.wav", i+1)), freshAudio(), 0o600))
	}
	return dir
}
