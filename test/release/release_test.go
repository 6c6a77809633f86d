// Package release_test runs the program as users get it. It builds with the flags of the test run, so the cache serves.
package release_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/test/need"
	"storyhall/test/sitetest"
)

const checkout = "../.."

func run(t *testing.T, dir string, args ...string) string {
	var failures strings.Builder
	command := exec.CommandContext(t.Context(), args[0], args[1:]...)
	command.Dir, command.Stderr = dir, &failures
	output, err := command.Output()
	require.NoError(t, err, "%v: %s%s", args, output, &failures)
	return strings.TrimSpace(string(output))
}

func TestTheBinaryFromAnArchiveRunsAShop(t *testing.T) {
	need.Program(t, "tar")
	dir := t.TempDir()
	archive := run(t, checkout, "deploy/dist.sh", dir, runtime.GOOS+"/"+runtime.GOARCH)
	run(t, dir, "tar", "-xzf", archive)
	unpacked := strings.TrimSuffix(archive, ".tar.gz")
	for _, name := range []string{"LICENSE", "THIRD-PARTY.txt", "docs/running.md", "deploy/storyhall.service", "../SHA256SUMS"} {
		require.FileExists(t, filepath.Join(unpacked, name))
	}
	version := strings.Split(filepath.Base(archive), "-")[1]
	require.Contains(t, run(t, dir, unpacked+"/storyhall", "version"), "storyhall "+version+" (")
	runShop(t, unpacked+"/storyhall")
}

// A second clone would be compiled anew, so this one is installed, once it is clear that another would have the same files.
func TestTheBinaryInstalledFromACloneRunsAShop(t *testing.T) {
	need.Program(t, "git")
	if _, err := os.Stat(checkout + "/.git"); err == nil {
		ignored := strings.Fields(run(t, checkout, "git", "ls-files", "--others", "--ignored", "--exclude-standard", "--directory"))
		const files = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.ImportPath}}/{{.}} {{end}}{{range .EmbedFiles}}{{$.ImportPath}}/{{.}} {{end}}{{end}}`
		for file := range strings.FieldsSeq(run(t, checkout, "go", "list", "-deps", "-f", files, "./cmd/storyhall")) {
			for _, path := range ignored {
				require.False(t, strings.HasPrefix(strings.TrimPrefix(file, "storyhall/"), path), "a clone would lack %s", file)
			}
		}
	}
	bin := t.TempDir()
	t.Setenv("GOBIN", bin)
	run(t, checkout, "go", "install", "-ldflags=-s -w", "./cmd/storyhall")
	require.Regexp(t, `^storyhall \S+ \(go`, run(t, bin, bin+"/storyhall", "version"))
	runShop(t, bin+"/storyhall")
}

// runShop sells an album in an empty folder with an empty environment, and stops as systemd would have it.
func runShop(t *testing.T, binary string) {
	s, dir := sitetest.At(t, ""), t.TempDir()
	server := exec.CommandContext(t.Context(), binary, "serve", "--listen", "127.0.0.1:0", "--reserve-mb", "16")
	server.Dir, server.Env, server.Stdout, server.Stderr = dir, []string{"STORYHALL_ADMIN_PASSWORD=" + sitetest.Password}, &s.Output, t.Output()
	require.NoError(t, server.Start())
	s.Eventually("the site is ready", func() bool {
		ready := regexp.MustCompile(`ready at (\S+)\n`).FindStringSubmatch(s.Output.String())
		if ready != nil {
			s.URL = ready[1]
		}
		return ready != nil
	})

	s.Admin = s.LogIn("admin")
	album, tracks := s.Publish(sitetest.M{"title": "三国演义", "access": "paid", "price": 400}, "one")
	ann := s.SignUp("ann").Credit(1000)
	ann.Buy(album)
	require.Equal(t, sitetest.Tone(2*time.Second), ann.Fetch("GET "+ann.OK("GET /tracks/"+tracks[0]+"/playback", nil).Str("url")).Is(200).Body)
	s.Eventually("pinyin finds it", func() bool { return ann.OK("GET /search?q=sanguo", nil).Int("total") == 1 })
	page := string(ann.Fetch("GET /albums/"+album, "Accept-Language", "zh").Is(200).Body)
	assets := regexp.MustCompile(`"(/[^"]+\.(?:css|js))"`).FindAllStringSubmatch(page, -1)
	require.NotEmpty(t, assets)
	for _, asset := range assets {
		ann.Fetch("GET " + asset[1]).Is(200)
	}
	run(t, dir, binary, "audit", "--server", s.URL, "--token", s.Admin.Token)

	require.NoError(t, server.Process.Signal(syscall.SIGTERM))
	require.NoError(t, server.Wait())
	require.DirExists(t, dir+"/storyhall-data/log")
}
