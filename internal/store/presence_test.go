package store

import (
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/events/log"
)

func TestTheFilterOfAReopenedStoreAdmitsEveryDocument(t *testing.T) {
	dir, spaces := t.TempDir(), []string{"a", "ab", "b"}
	p, err := OpenPebble(dir, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	for _, space := range spaces {
		changes := []Change{{Key: "set/", Member: "m"}}
		for i := range 100 {
			changes = append(changes, Change{Key: fmt.Sprint("doc/", i), Value: []byte(space)})
		}
		require.NoError(t, p.Apply(t.Context(), space, log.Checkpoint{}, log.Checkpoint{}, changes))
	}
	require.NoError(t, p.Close())

	p, err = OpenPebble(dir, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	defer p.Close()
	require.Eventually(t, p.docs.loaded.Load, time.Minute, time.Millisecond)
	for _, space := range spaces {
		for i := range 100 {
			doc, err := p.Get(t.Context(), space, fmt.Sprint("doc/", i))
			require.NoError(t, err)
			require.Equal(t, space, string(doc))
		}
	}
	require.False(t, p.docs.admits([]byte("a"+docTag+"doc/none")))
}
