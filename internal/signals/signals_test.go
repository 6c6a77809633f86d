package signals_test

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/internal/signals"
)

func TestSignalsGoEveryFiveMinutesAndAtTheStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var flushed []int
		down := true
		buffer := signals.New[string](func(_ context.Context, values []int) error {
			if down {
				down = false
				return errors.New("the first flush fails")
			}
			flushed = append(flushed, values...)
			return nil
		})
		ctx, stop := context.WithCancel(t.Context())
		stopped := make(chan error)
		go func() { stopped <- buffer.Run(ctx, slog.New(slog.DiscardHandler)) }()

		time.Sleep(time.Millisecond)
		for second := 0; second <= 720; second += 10 {
			time.Sleep(10 * time.Second)
			buffer.Update("ann", false, func(int) int { return second })
		}
		stop()
		require.NoError(t, <-stopped)
		require.Equal(t, []int{300, 610, 720}, flushed)
	})
}
