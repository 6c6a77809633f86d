package local

import "syscall"

// tied has a server end with this process, even if that crashes.
func tied() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}
