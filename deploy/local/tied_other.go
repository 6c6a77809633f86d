//go:build unix && !linux

package local

import "syscall"

// tied leaves a server in this process's group, so that an interrupt ends both.
func tied() *syscall.SysProcAttr { return nil }
