package golden_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"flag"
	"image"
	"image/jpeg"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"storyhall/internal/httpapi"
	"storyhall/test/sitetest"
)

var write = flag.Bool("write", false, "write the folder of the changelog's first version")

var (
	// lasting are the fields whose values no release may change.
	lasting = strings.Fields("id title name username nickname text status total amount balance price remaining code seat_id duration_ms position_ms")
	// fleeting are the routes that tell of the process, of rankings or of the visit itself, rather than of what is stored.
	fleeting = regexp.MustCompile(`openapi|/admin/(projections|events|backup|audit|schedules|timers|alerts)|sessions|captcha|search|suggest|charts|for-you|home|live|stream`)
	oneOf    = regexp.MustCompile(`^(.*)/\{id\}(/[a-z-]+)?$`)
)

// TestWrite fills a demo, which has a scene for every area, and keeps its folder, a backup and what it answers.
func TestWrite(t *testing.T) {
	if !*write {
		t.Skip("task golden runs this")
	}
	s := sitetest.New(t, "--demo")
	require.NoError(t, s.Serve())
	s.Admin = logIn(s, "admin")
	s.Restart() // signals reach the log
	require.NoError(t, blank(filepath.Join(s.Dir, "media")))
	m := memory{Time: time.Now().UTC(), Facts: map[string]map[string][]string{}}
	for _, username := range []string{"listener", "creator", "admin"} {
		m.Facts[username] = survey(logIn(s, username), username == "admin")
	}
	log := s.Admin.OK("GET /admin/events", nil).Body
	m.Events, m.Digest = len(log), digest(log)
	require.NoError(t, os.Rename(s.BackUp(), filepath.Join(s.Dir, backupFile)))
	s.Audit()
	s.Stop()

	changelog, err := os.ReadFile("../../CHANGELOG.md")
	require.NoError(t, err)
	name := "testdata/" + string(regexp.MustCompile(`\n## (\S+)`).FindSubmatch(changelog)[1])
	data, err := json.MarshalIndent(m, "", " ")
	require.NoError(t, errors.Join(err, os.MkdirAll("testdata", 0o755), os.WriteFile(name+".json", data, 0o644), os.WriteFile(name+".zip", pack(t, s.Dir), 0o644)))
}

// blank keeps the folder small: each WAV file becomes silence, which packs to nothing, and each picture one pixel.
func blank(dir string) error {
	const wavHeader = 44
	return filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(name)
		file := bytes.NewBuffer(data)
		switch {
		case err != nil:
		case filepath.Ext(name) == ".wav":
			clear(data[wavHeader:])
		case filepath.Ext(name) == ".jpg":
			file.Reset()
			err = jpeg.Encode(file, image.NewGray(image.Rect(0, 0, 1, 1)), nil)
		}
		return errors.Join(err, os.WriteFile(name, file.Bytes(), 0o600))
	})
}

func pack(t *testing.T, dir string) []byte {
	host, _ := os.Hostname()
	require.NoError(t, filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			file, _ := os.ReadFile(name)
			require.False(t, bytes.Contains(file, []byte(dir)) || len(host) > 7 && bytes.Contains(file, []byte(host)), "%s tells of this machine", name)
		}
		return err
	}))
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	require.NoError(t, errors.Join(w.AddFS(os.DirFS(dir)), w.Close()))
	return packed.Bytes()
}

// survey asks every query that takes no input, and those about the first entity of each list.
func survey(u *sitetest.User, all bool) map[string][]string {
	var routes []string
	u.OK("GET /openapi.json", nil).Get("paths").ForEach(func(path, item gjson.Result) bool {
		route := strings.TrimPrefix(path.Str, httpapi.Prefix)
		if item.Get(`get.responses.200.content.application/json`).Exists() && !fleeting.MatchString(route) {
			routes = append(routes, route)
		}
		return true
	})
	slices.Sort(routes) // a list comes before its entities
	found, first := map[string][]string{}, map[string]string{}
	for _, route := range routes {
		if parts := oneOf.FindStringSubmatch(route); parts != nil && first[parts[1]] != "" {
			route = parts[1] + "/" + first[parts[1]] + parts[2]
		}
		if own := strings.HasPrefix(route, "/me") || strings.HasPrefix(route, "/studio"); strings.Contains(route, "{") || own == all {
			continue
		}
		if a := u.Call("GET "+route, nil); a.Status == 200 && facts(a) != nil {
			found[route], first[route] = facts(a), a.Str("items.0.id")
		}
	}
	return found
}

// facts lists the lasting values in an answer, each with the id of what it belongs to.
func facts(a *sitetest.Answer) (all []string) {
	var walk func(owner string, value gjson.Result)
	walk = func(owner string, value gjson.Result) {
		if id := value.Get("id"); id.Exists() {
			owner = id.String() + " "
		}
		value.ForEach(func(key, field gjson.Result) bool {
			if field.Type == gjson.JSON && key.Str != "sessions" {
				walk(owner, field)
			} else if slices.Contains(lasting, key.Str) && (key.Str != "id" || !value.Get("title").Exists() && !value.Get("name").Exists()) {
				all = append(all, owner+key.Str+": "+field.String())
			}
			return true
		})
	}
	walk("", gjson.ParseBytes(a.Body))
	slices.Sort(all)
	return slices.Compact(all)
}
