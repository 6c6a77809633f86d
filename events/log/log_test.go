package log_test

import (
	"bytes"
	"log/slog"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"storyhall/events/log"
	"storyhall/events/log/logtest"
	"storyhall/internal/broker"
)

func TestMemory(t *testing.T) {
	logtest.Run(t, func(*testing.T) log.Log { return new(logtest.Memory) })
}

func TestEmbeddedJetStream(t *testing.T) {
	logtest.Run(t, func(t *testing.T) log.Log {
		b, err := broker.Embed(t.TempDir(), slog.New(slog.DiscardHandler))
		require.NoError(t, err)
		t.Cleanup(b.Close)
		l, err := log.OpenJetStream(t.Context(), b)
		require.NoError(t, err)
		return l
	})
}

func TestDamageIsNoticed(t *testing.T) {
	for name, damage := range map[string]func([]log.Commit) []log.Commit{
		"a changed byte": func(c []log.Commit) []log.Commit {
			c[2].Body = bytes.Replace(c[2].Body, []byte("text"), []byte("test"), 1)
			return c
		},
		"a missing commit":   func(c []log.Commit) []log.Commit { return slices.Delete(c, 2, 3) },
		"a rewritten commit": func(c []log.Commit) []log.Commit { c[2] = c[1].Next([]byte("{}\n{}\n{}\n")); return c },
	} {
		t.Run(name, func(t *testing.T) {
			l := new(logtest.Memory)
			logtest.Fill(t, l, 5)
			l.Tamper(damage)
			var last error
			for _, last = range log.After(t.Context(), l, log.Checkpoint{}) { //nolint:revive // only the last result matters
			}
			require.ErrorIs(t, last, log.ErrDamaged)
		})
	}
}

func TestANewerFormatAsksForAnUpgrade(t *testing.T) {
	_, err := log.Unmarshal([]byte(`{"format":2,"commit":7}` + "\n"))
	require.ErrorContains(t, err, "upgrade Storyhall")
}
