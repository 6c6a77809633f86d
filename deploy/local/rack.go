//go:build unix

// Package local runs the servers of compose.yaml as processes on loopback, for `task cluster`, tests and benchmarks.
package local

import (
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"
)

const startPatience = 3 * time.Minute

// Rack is a folder, and the servers that keep their files and logs in it.
type Rack struct {
	Dir string
	// Secret is every server's password. It starts with a letter, or NATS would read it as a number.
	Secret string

	mu    sync.Mutex
	stops []func()
}

// NewRack returns a rack with no servers.
func NewRack(dir string) *Rack { return &Rack{Dir: dir, Secret: "s" + rand.Text()} }

// Close kills every server.
func (r *Rack) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, stop := range slices.Backward(r.stops) {
		stop()
	}
}

func (r *Rack) atClose(stop func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stops = append(r.stops, stop)
}

// Build builds a program of this module, or of one that it requires, into the rack.
func (r *Rack) Build(name, pkg string) (string, error) {
	binary := filepath.Join(r.Dir, name)
	if output, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, pkg).CombinedOutput(); err != nil {
		return "", fmt.Errorf("build %s: %w\n%s", pkg, err, output)
	}
	return binary, nil
}

// Process is a server.
type Process struct {
	Name string
	// Address is where it listens for its clients.
	Address string

	dir       string
	args, env []string
	ready     func() bool
	pid       int
	ended     chan struct{}
}

// run starts a server in a folder of its own, which holds those files.
func (r *Rack) run(name, address string, ready func() bool, files map[string]string, env []string, args ...string) (*Process, error) {
	p := &Process{Name: name, Address: address, dir: filepath.Join(r.Dir, name), args: args, env: env, ready: ready}
	r.atClose(p.Kill)
	err := os.MkdirAll(p.dir, 0o700)
	for file, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(p.dir, file), []byte(text), 0o600))
	}
	if err != nil {
		return nil, err
	}
	return p, p.Start()
}

// Start starts a server that is not running, and returns once it is ready.
func (p *Process) Start() error {
	output, err := os.OpenFile(p.dir+".log", os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer output.Close()
	command := exec.Command(p.args[0], p.args[1:]...)
	command.Dir, command.Env, command.Stdout, command.Stderr = p.dir, append(os.Environ(), p.env...), output, output
	command.SysProcAttr = tied()
	if err := command.Start(); err != nil {
		return fmt.Errorf("start %s: %w", p.Name, err)
	}
	ended := make(chan struct{})
	p.pid, p.ended = command.Process.Pid, ended
	go func() { _ = command.Wait(); close(ended) }() // its log says how it ended
	for deadline := time.After(startPatience); !p.ready(); {
		select {
		case <-ended:
			return fmt.Errorf("%s stopped:\n%s", p.Name, p.Output())
		case <-deadline:
			return fmt.Errorf("%s is not ready:\n%s", p.Name, p.Output())
		case <-time.After(20 * time.Millisecond):
		}
	}
	return nil
}

// Signal sends a signal to a server that is running.
func (p *Process) Signal(signal syscall.Signal) {
	select {
	case <-p.ended:
	default:
		if p.pid != 0 {
			_ = syscall.Kill(p.pid, signal) // it may just have ended
		}
	}
}

// Kill ends a server at once.
func (p *Process) Kill() { p.End(syscall.SIGKILL) }

// End sends a signal, and waits for the server to end.
func (p *Process) End(signal syscall.Signal) {
	if p.Signal(signal); p.ended != nil {
		<-p.ended
	}
}

// Output returns the end of what the server has printed.
func (p *Process) Output() string {
	text, _ := os.ReadFile(p.dir + ".log") // one that never started has printed nothing
	return string(text[max(0, len(text)-8000):])
}

var given sync.Map // of ports

// FreeAddress returns an address on loopback that nothing listens on. Its port is below those that the system gives
// to connections, so that it stays free while its server is down.
func FreeAddress() string {
	for {
		address := "127.0.0.1:" + strconv.Itoa(12000+mathrand.IntN(18000))
		if _, taken := given.LoadOrStore(address, true); !taken {
			if listener, err := net.Listen("tcp", address); err == nil && listener.Close() == nil {
				return address
			}
		}
	}
}

func port(address string) string {
	_, port, _ := net.SplitHostPort(address) // it is one of FreeAddress's
	return port
}

func listens(address string) func() bool {
	return func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	}
}

func answers(url string) func() bool {
	client := http.Client{Timeout: 5 * time.Second}
	return func() bool {
		response, err := client.Get(url)
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	}
}
