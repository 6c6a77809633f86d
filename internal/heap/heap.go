// Package heap paces the garbage collector by the size of the live heap. One fixed percentage suits no site: a small
// one would collect many times a second under load, and a large one would hold several times what it needs.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	roomBytes    = 320 << 20 // for garbage between two collections
	leastPercent = 40
	mostPercent  = 400
)

// Pace gives the heap the same room to grow after each collection from now on, unless GOGC is set.
func Pace() {
	if os.Getenv("GOGC") == "" {
		adjust(struct{}{})
	}
}

func adjust(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(percent(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*int), adjust, struct{}{}) // runs after the next collection
}

func percent(liveBytes uint64) int {
	return int(min(max(100*roomBytes/max(liveBytes, 1), leastPercent), mostPercent))
}
