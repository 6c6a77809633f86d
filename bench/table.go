package main

import (
	"cmp"
	"fmt"
	"log"
	"slices"
	"strings"
	"time"
)

// table is the outcome of the races, as Markdown.
type table []string

func (t table) String() string {
	if len(t) == 0 {
		return ""
	}
	return "\n| Work | Against | Ours | Theirs | Ratio | Target | Our p99 | Their p99 |\n|---|---|--:|--:|--:|--:|--:|--:|\n" + strings.Join(t, "")
}

// compare runs the two sides in turn, after a round to warm up, and enters their medians in the table. It returns ours.
func (r *rig) compare(work, against string, target float64, ours, theirs func(round int) result) result {
	var us, them []result
	for round := range 1 + *rounds {
		a, b := ours(round), theirs(round)
		log.Printf("  %s, round %d: %.0f/s (%v of CPU each) against %.0f/s", work, round, a.perSecond, a.cpu.Round(time.Microsecond), b.perSecond)
		if round > 0 {
			us, them = append(us, a), append(them, b)
		}
	}
	r.enter(work, against, target, median(us), median(them))
	return median(us)
}

func (r *rig) enter(work, against string, target float64, a, b result) {
	*r.table = append(*r.table, fmt.Sprintf("| %s | %s | %.0f/s | %.0f/s | %.2fx | %.2fx | %v | %v |\n", work, against,
		a.perSecond, b.perSecond, a.perSecond/b.perSecond, target, a.p99.Round(100*time.Microsecond), b.p99.Round(100*time.Microsecond)))
}

// note enters a figure that is no race between two rates.
func (r *rig) note(work, figure, target string) {
	*r.table = append(*r.table, fmt.Sprintf("| %s | | %s | | | %s | | |\n", work, figure, target))
}

func median(results []result) (middle result) {
	slices.SortFunc(results, func(a, b result) int { return cmp.Compare(a.perSecond, b.perSecond) })
	middle.perSecond = results[len(results)/2].perSecond
	slices.SortFunc(results, func(a, b result) int { return cmp.Compare(a.p99, b.p99) })
	middle.p99 = results[len(results)/2].p99
	return middle
}
