package lease_test

import (
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/internal/broker"
	"storyhall/internal/lease"
)

func TestAnUnfitHolderLetsTheLeasePassOn(t *testing.T) {
	b, err := broker.Embed(t.TempDir(), slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(b.Close)
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	join := func(id string) *lease.Lease {
		l := &lease.Lease{Me: lease.Holder{ID: id}, Term: time.Second}
		require.NoError(t, l.Open(t.Context(), b))
		running.Go(func() { _ = l.Run(t.Context()) })
		return l
	}
	first := join("first")
	holder, _ := first.Holder()
	require.Equal(t, first.Me, holder)

	second := join("second")
	for _, pair := range [][2]*lease.Lease{{first, second}, {second, first}} {
		pair[0].Unfit.Store(true)
		pair[1].Unfit.Store(false)
		require.Eventually(t, pair[1].Fresh, time.Minute, 10*time.Millisecond)
	}
}
