// Package disk watches the free space, and syncs folders.
package disk

import (
	"errors"
	"os"
	"syscall"

	"storyhall/internal/problem"
)

// Free returns how many bytes are free where dir is.
func Free(dir string) (uint64, error) {
	var stat syscall.Statfs_t
	err := syscall.Statfs(dir, &stat)
	return stat.Bavail * uint64(stat.Bsize), err
}

// Guard returns a check that refuses while less than reserve is free. The reserve lets the stores finish what they have
// taken on, and lets the site start and serve reads.
func Guard(dir string, reserve uint64) func() error {
	return func() error {
		if free, err := Free(dir); err == nil && free < reserve {
			return problem.ErrDiskFull
		}
		return nil
	}
}

// SyncFolder makes the names in a folder durable.
func SyncFolder(name string) error {
	dir, err := os.Open(name)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
