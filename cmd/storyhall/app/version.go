package app

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
)

// release is set by deploy/dist.sh.
var release string

// Version is the version command.
type Version struct{}

// Run runs the command.
func (Version) Run(env Env) error {
	_, err := fmt.Fprintf(env.Stdout, "storyhall %s (%s, %s/%s)\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}

// version is that of the release or, in a build from a clone, what Go makes of its last tag and commit.
func version() string {
	var built string
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		built = strings.TrimPrefix(info.Main.Version, "v")
	}
	return cmp.Or(release, built, "devel")
}
