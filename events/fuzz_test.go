package events

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"storyhall/events/log"
)

// FuzzCommit reads a commit as it comes from an engine or a backup.
func FuzzCommit(f *testing.F) {
	fixtures, _ := filepath.Glob("testdata/*.json")
	for _, name := range fixtures {
		line, err := os.ReadFile(name)
		require.NoError(f, err)
		message, err := log.Checkpoint{Log: "one"}.Next(line).Marshal()
		require.NoError(f, err)
		f.Add(message)
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		c, err := log.Unmarshal(message)
		if err != nil {
			return
		}
		if c.Verify(c.Start()) == nil {
			require.EqualValues(t, bytes.Count(c.Body, []byte{'\n'}), c.Events)
		}
		decoded, err := DecodeCommit(c.Start().Next(c.Body)) // as if it had passed, which no changed body does
		if err != nil {
			return
		}
		for _, e := range decoded.Events {
			require.Equal(t, e.Type, New(e.Subject, e.Data).Type)
		}
	})
}
