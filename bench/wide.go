package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"storyhall/test/sample"
)

var (
	only      = flag.String("only", "", "in the race wide, time only what this regular expression matches")
	onCluster = flag.Bool("cluster", false, "run the race wide on the cluster set-up, through the node that does not write")
)

// enough is the time after which something slow is not called again.
const enough = 2 * time.Second

// timing is one call, or the median of several.
type timing struct {
	took  time.Duration
	least time.Duration // of those that it is the median of
	lag   time.Duration // from the answer until every view shows the change
	bytes int64
	note  string
	// failed says that the work was not done, and the note says why.
	failed bool
}

// job is a row of the table.
type job struct {
	what         string
	call         func(*timedSite) timing
	wholeLog     bool // it runs once, and may take as much longer as the log is
	small, large timing
}

// The race wide times every route, page and command on the small and the large site.
func init() {
	racesByName["wide"] = func(r *rig) {
		small, large := r.timedSites()
		_, text := small.fetch("/openapi.json", user{})
		jobs := append(requestJobs(sample.Document{Result: gjson.Parse(text), Now: time.Now}), r.commandJobs()...)
		wanted := regexp.MustCompile(*only)
		jobs = slices.DeleteFunc(jobs, func(j job) bool { return !wanted.MatchString(j.what) })
		defer func() { printJobs(jobs, float64(large.size.events)/float64(small.size.events)) }()
		began := time.Now()
		for i := range jobs {
			j, jobBegan := &jobs[i], time.Now()
			if j.small, j.large = j.median(small), j.median(large); time.Since(jobBegan) > 2*enough {
				log.Printf("  %v in, %s took %v with its steps before", time.Since(began).Round(time.Second), j.what, time.Since(jobBegan).Round(time.Second))
			}
		}
		log.Printf("  All took %v", time.Since(began).Round(time.Second))
	}
}

// requestJobs returns a job for each recipe, and for each route and page that has none. Reads come first, so that they
// find the sites as they were stocked.
func requestJobs(document sample.Document) (jobs []job) {
	operations := maps.Collect(document.Routes())
	for path, role := range document.Get("x-pages").Map() {
		operations["page "+path] = gjson.Parse(`{"x-access":` + role.Raw + `}`)
	}
	all, unlisted := maps.Clone(recipes), maps.Clone(operations)
	for what := range recipes {
		delete(unlisted, routeOf(what))
	}
	for route := range unlisted {
		all[route] = recipe{}
	}
	for _, reading := range []bool{true, false} {
		for _, what := range slices.Sorted(maps.Keys(all)) {
			if reads(what) == reading {
				p := plan{document, operations, what, all[what]}
				jobs = append(jobs, job{what: what, call: p.try})
			}
		}
	}
	return jobs
}

// median calls until it has -rounds timings. A call may fail by chance, as when a buyer has the album already.
func (j job) median(s *timedSite) timing {
	var good []timing
	var spent time.Duration
	for failures := 0; len(good) < *rounds && spent < enough && (!j.wholeLog || good == nil); {
		t := j.attempt(s)
		if !t.failed {
			good, spent = append(good, t), spent+t.took
		} else if failures++; j.wholeLog || failures > 2+2*len(good) {
			if good == nil {
				return t
			}
			break
		}
	}
	slices.SortFunc(good, func(a, b timing) int { return cmp.Compare(a.took, b.took) })
	middle := good[len(good)/2]
	middle.least = good[0].took
	return middle
}

func (j job) attempt(s *timedSite) (t timing) {
	defer func() {
		if cause := recover(); cause != nil {
			t = timing{failed: true, note: fmt.Sprintf("NOT REACHED: %.200v", cause)}
		}
	}()
	return j.call(s)
}

// unexplained reports whether even the fastest call on the large site took over twice as long as the growth of the
// answer explains, or that of the log for a job that reads it all. Half a millisecond is left for noise.
func (j job) unexplained(logGrowth float64) bool {
	growth := max(1, float64(j.large.bytes)/float64(max(1, j.small.bytes)))
	if j.wholeLog {
		growth = max(1, logGrowth)
	}
	return !j.small.failed && !j.large.failed && float64(j.large.least) > 2*growth*float64(j.small.took)+float64(time.Millisecond/2)
}

func printJobs(jobs []job, logGrowth float64) {
	slices.SortStableFunc(jobs, func(a, b job) int { return cmp.Compare(b.large.took, a.large.took) })
	fmt.Print("\n| What | Small, ms | Large, ms | Small, bytes | Large, bytes | Note |\n|---|--:|--:|--:|--:|---|\n")
	var grown, failed int
	for _, j := range jobs {
		notes := slices.Compact([]string{j.small.note, j.large.note})
		lags := j.large.lag > 50*time.Millisecond+3*j.small.lag
		if lags {
			notes = append(notes, fmt.Sprintf("views follow after %d and %d ms", j.small.lag.Milliseconds(), j.large.lag.Milliseconds()))
		}
		if lags || j.unexplained(logGrowth) {
			notes, grown = append(notes, "**GROWS**"), grown+1
		} else if j.small.failed || j.large.failed {
			failed++
		}
		fmt.Printf("| `%s` | %.2f | %.2f | %d | %d | %s |\n", j.what, j.small.took.Seconds()*1e3, j.large.took.Seconds()*1e3,
			j.small.bytes, j.large.bytes, strings.Join(strings.Fields(strings.Join(notes, " ")), " "))
	}
	fmt.Printf("\nOf %d, %d are slower on the large site than their answers explain, and %d were refused or not reached.\n", len(jobs), grown, failed)
}
