// Package need finds the outside programs that some tests run.
package need

import (
	"os"
	"os/exec"
	"testing"
)

// Program returns the path of the first of the names that is on PATH. If none is, it skips the test or, in CI, fails it.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, names[0]+" is not on PATH")
	return ""
}

// Missing skips the test for a reason or, in CI, fails it.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}
