//go:build linux && cgo

package heap

import (
	"os"
	"syscall"
)

// OneArena starts the program again in place, with one malloc arena, unless MALLOC_ARENA_MAX is set. Where Go has
// found a C compiler, Pebble keeps its caches in C's memory, and glibc's arena for each thread makes them take three
// times their size. glibc reads the variable only at the start.
func OneArena() {
	_, set := os.LookupEnv("MALLOC_ARENA_MAX")
	if self, err := os.Executable(); err == nil && !set {
		_ = syscall.Exec(self, os.Args, append(os.Environ(), "MALLOC_ARENA_MAX=1")) // if it fails, only memory is lost
	}
}
