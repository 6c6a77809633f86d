package web

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryKeyAndProblemHasItsWords(t *testing.T) {
	text, err := loadText()
	require.NoError(t, err)
	for _, table := range []map[string][2]string{text.Text, text.Scripts} {
		for key, words := range table {
			assert.NotContains(t, words, "", key)
		}
	}
	inSource(t, ".templ .go", `\bp\.T\("([\w.]+)"[,)]`, func(file, key string) {
		assert.True(t, text.Text[key][0]+text.Scripts[key][0] != "", "%s uses %s", file, key)
	})
	inSource(t, ".js", `\bt\("([\w.]+)"[,)]`, func(file, key string) {
		assert.NotEmpty(t, text.Scripts[key][0], "%s uses %s, which must be under [scripts]", file, key)
	})
	inSource(t, ".go", `New\(http\.Status\w+, "(\w+)"`, func(file, code string) {
		assert.NotEmpty(t, text.Problems[code], "%s has the problem %s", file, code)
	})
}

func TestEveryTranslatedDetailIsStillSaid(t *testing.T) {
	text, err := loadText()
	require.NoError(t, err)
	inSource(t, ".go", `"((?:[^"\\\n]|\\.)*)"`, func(_, format string) { delete(text.Details, format) })
	assert.Empty(t, text.Details)
}

func inSource(t *testing.T, extensions, pattern string, check func(file, found string)) {
	project, uses := os.DirFS(".."), regexp.MustCompile(pattern)
	require.NoError(t, fs.WalkDir(project, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && (name == "node_modules" || strings.HasPrefix(name, ".")) {
			return fs.SkipDir
		}
		if ext := path.Ext(name); err != nil || ext == "" || !strings.Contains(extensions+" ", ext+" ") || entry.IsDir() {
			return err
		}
		source, err := fs.ReadFile(project, name)
		for _, match := range uses.FindAllSubmatch(source, -1) {
			check(name, string(match[1]))
		}
		return err
	}))
}
