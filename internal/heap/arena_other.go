//go:build !linux || !cgo

package heap

// OneArena has nothing to do without glibc's allocator.
func OneArena() {}
