package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

// rig is one race's folder and processes.
type rig struct {
	binary string
	dir    string
	table  *table
	stops  []func()
}

func buildProduct() string {
	binary := filepath.Join(os.TempDir(), fmt.Sprint("storyhall-bench-", os.Getpid()))
	build := exec.Command("go", "build", "-o", binary, "./cmd/storyhall")
	build.Dir, build.Stderr = "..", os.Stderr
	check(build.Run())
	return binary
}

func newRig(binary string, t *table) *rig {
	r := &rig{binary: binary, dir: must(os.MkdirTemp("", "storyhall-race-")), table: t}
	check(os.Chmod(r.dir, 0o755)) // PostgreSQL and nginx run as other users
	return r
}

func (r *rig) close() {
	for _, stop := range slices.Backward(r.stops) {
		stop()
	}
	check(os.RemoveAll(r.dir))
}

// folder returns a new folder that lasts as long as the race.
func (r *rig) folder(name string) string { return must(os.MkdirTemp(r.dir, name)) }

// start runs a server until the race ends, and returns once it listens on address.
func (r *rig) start(server *exec.Cmd, address string) {
	if server.Stderr == nil {
		server.Stderr = os.Stderr
	}
	check(server.Start())
	r.stops = append(r.stops, func() {
		_ = server.Process.Signal(syscall.SIGINT) // it may have ended already
		_ = server.Wait()
	})
	until(server.Path+" listens", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
}

func until(what string, holds func() bool) {
	for deadline := time.Now().Add(10 * time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			panic("still waiting until " + what)
		}
	}
}

// freeAddress returns an address on loopback that nothing listens on.
func freeAddress() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

// program finds a baseline's server on PATH, or else where a pattern says.
func program(name string, elsewhere ...string) string {
	if path, err := exec.LookPath(name); err == nil {
		return must(filepath.EvalSymlinks(path))
	}
	for _, pattern := range elsewhere {
		if found := must(filepath.Glob(pattern)); len(found) > 0 {
			return found[len(found)-1]
		}
	}
	panic("this race needs " + name + " on PATH")
}
