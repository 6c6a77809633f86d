package main

import (
	"net/http"
	"os"
	"os/exec"
	"time"
)

// baselines holds the HTTP servers that the product is compared with, by name.
var baselines = map[string]func(args []string) http.Handler{}

// baseline starts a baseline in a process of its own, like the product, and returns its address.
func (r *rig) baseline(name string, args ...string) string {
	address := freeAddress()
	r.start(exec.Command(must(os.Executable()), append([]string{"-baseline", name, address}, args...)...), address)
	return address
}

func serveBaseline(name string, args []string) {
	server := http.Server{Addr: args[0], Handler: baselines[name](args[1:]), ReadHeaderTimeout: 10 * time.Second}
	check(server.ListenAndServe())
}
