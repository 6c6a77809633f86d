package search_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"storyhall/projections/search"
)

func TestARestoredIndexAnswersAlikeAndGoesOn(t *testing.T) {
	docs := []search.Document{doc("gone", "secret tale"), doc("rare", "三国演义 Cristo")}
	for i := range 600 {
		docs = append(docs, labelled(doc(fmt.Sprint("d", i), fmt.Sprint("tale ", i), float64(i%7)), fmt.Sprint("two:", i%2)))
	}
	saved, restored, file := new(search.Memory), new(search.Memory), filepath.Join(t.TempDir(), "index")
	x, y := fill(t, saved, docs...), filled{t, restored}
	require.NoError(t, x.open().Apply(t.Context(), search.Batch{Put: []search.Document{doc("d5", "edited tale")}, Delete: []string{"gone"}, Checkpoint: "saved"}))
	require.NoError(t, saved.Save(file))
	require.NoError(t, restored.Restore(file))
	assert.NoFileExists(t, file)
	assert.Equal(t, "saved", y.open().Checkpoint)

	more := search.Batch{Put: []search.Document{labelled(doc("new", "secret tale 55 三国", 9), "two:0"), doc("d7", "tale 7", 8)}, Delete: []string{"d55"}}
	for _, batch := range []search.Batch{{}, more} {
		require.NoError(t, x.open().Apply(t.Context(), batch))
		require.NoError(t, y.open().Apply(t.Context(), batch))
		for _, text := range []string{"", "tale", "5", "55", "secret", "edited", "sanguo", "crsito"} {
			for _, filters := range [][][]string{nil, {{"two:1"}}} {
				q := search.Query{Request: search.Request{Text: text, Filters: filters, Sort: search.Sort{Relevance: true}, Count: true}}
				want, _ := x.run(q)
				got, _ := y.run(q)
				assert.Equal(t, want, got, text)
			}
		}
	}
	assert.Equal(t, "rare", y.find("crsito"))
}

func TestADamagedSnapshotIsNotRestored(t *testing.T) {
	saved, restored, file := new(search.Memory), new(search.Memory), filepath.Join(t.TempDir(), "index")
	require.NoError(t, restored.Restore(file), "there is none")
	require.NoError(t, saved.Save(file))
	require.NoError(t, restored.Restore(file), "it is empty")

	fill(t, saved, doc("a", "tale"))
	require.NoError(t, saved.Save(file))
	whole, err := os.ReadFile(file)
	require.NoError(t, err)
	flipped := append([]byte{}, whole...)
	flipped[100]++
	for _, damaged := range [][]byte{whole[:len(whole)/2], flipped, nil} {
		require.NoError(t, os.WriteFile(file, damaged, 0o600))
		require.Error(t, restored.Restore(file))
		assert.Empty(t, filled{t, restored}.open().Checkpoint)
		assert.NoFileExists(t, file)
	}
}
