package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"storyhall/internal/ids"
)

const assetPath = "/assets/"

//go:embed static
var staticFiles embed.FS

// assets are the files under static/, at addresses that change whenever any of them does. The style sheets are
// served as one, and the scripts' words as a file for each language.
type assets struct {
	version string
	files   map[string][]byte
}

func loadAssets(text *catalogue) (*assets, error) {
	a := &assets{files: map[string][]byte{}}
	err := fs.WalkDir(staticFiles, "static", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := staticFiles.ReadFile(name)
		if name = strings.TrimPrefix(name, "static/"); path.Ext(name) == ".css" {
			name = "site.css"
		}
		a.files[name] = append(a.files[name], data...)
		return err
	})
	for i, lang := range languages {
		words := map[string]string{}
		for key, both := range text.Scripts {
			words[key] = both[i]
		}
		if lang == "zh" {
			for code, chinese := range text.Problems {
				words["problem."+code] = chinese
			}
		}
		if err == nil {
			a.files["js/text."+lang+".json"], err = json.Marshal(words)
		}
	}
	if err == nil {
		a.files["js/details.zh.json"], err = json.Marshal(text.Details)
	}
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(a.files)) {
		hash.Write([]byte(name))
		hash.Write(a.files[name])
	}
	a.version = ids.Digest(hash.Sum(nil))[:10]
	return a, err
}

func (a *assets) url(name string) string { return assetPath + a.version + "/" + name }

func (a *assets) serve(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("*")
	data, ok := a.files[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	// A page from before an upgrade still gets its files, but no cache keeps them under the wrong version.
	if w.Header().Set("Cache-Control", "no-store"); r.PathValue("version") == a.version {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
}
