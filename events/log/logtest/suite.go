package logtest

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"storyhall/events/log"
)

// Run checks the contract of log.Log. Each call of open gives an empty log.
func Run(t *testing.T, open func(*testing.T) log.Log) {
	t.Run("an empty log ends at the start", func(t *testing.T) {
		l := open(t)
		last, err := l.Last(t.Context())
		require.NoError(t, err)
		require.Zero(t, last)
		require.Empty(t, read(t, l, last))
	})
	t.Run("commits come back whole and in order, from any checkpoint", func(t *testing.T) {
		l := open(t)
		commits := Fill(t, l, 40)
		require.Equal(t, commits, read(t, l, log.Checkpoint{}))
		for _, i := range []int{0, 17, 38} {
			require.Equal(t, commits[i+1:], read(t, l, commits[i].Checkpoint))
		}
		require.Empty(t, read(t, l, commits[39].Checkpoint))
	})
	t.Run("only the last commit has none beyond it", func(t *testing.T) {
		l := open(t)
		beyond := func(at log.Checkpoint) bool {
			found, err := l.Beyond(t.Context(), at)
			require.NoError(t, err)
			return found
		}
		require.False(t, beyond(log.Checkpoint{}))
		commits := Fill(t, l, 3)
		require.Equal(t, []bool{true, true, false}, []bool{beyond(log.Checkpoint{}), beyond(commits[1].Checkpoint), beyond(commits[2].Checkpoint)})
	})
	t.Run("sending a commit again stores it once, however old it is", func(t *testing.T) {
		l := open(t)
		commits := Fill(t, l, 3)
		for _, c := range commits {
			require.NoError(t, l.Append(t.Context(), c))
		}
		require.Equal(t, commits, read(t, l, log.Checkpoint{}))
	})
	t.Run("of rival writers one wins", func(t *testing.T) {
		l := open(t)
		at := Fill(t, l, 1)[0].Checkpoint
		results := make([]error, 8)
		var rivals sync.WaitGroup
		for i := range results {
			rivals.Go(func() { results[i] = l.Append(t.Context(), commit(at, 1+i%3, fmt.Sprint("rival ", i))) })
		}
		rivals.Wait()
		stored := read(t, l, at)
		require.Len(t, stored, 1)
		for i, err := range results {
			if c := commit(at, 1+i%3, fmt.Sprint("rival ", i)); c.Hash == stored[0].Hash {
				require.NoError(t, l.Append(t.Context(), c))
			} else {
				require.Error(t, err)
				require.ErrorIs(t, l.Append(t.Context(), c), log.ErrConflict)
			}
		}
	})
	t.Run("a commit can't leave a gap", func(t *testing.T) {
		l := open(t)
		skipped := commit(Fill(t, l, 1)[0].Checkpoint, 1, "skipped")
		require.Error(t, l.Append(t.Context(), commit(skipped.Checkpoint, 1, "early")))
		require.Len(t, read(t, l, log.Checkpoint{}), 1)
	})
	t.Run("the largest commit fits", func(t *testing.T) {
		l := open(t)
		c := commit(log.Checkpoint{Log: "test"}, 1, strings.Repeat("x", log.MaxBodyBytes-200))
		require.NoError(t, l.Append(t.Context(), c))
		require.Equal(t, []log.Commit{c}, read(t, l, log.Checkpoint{}))
	})
	t.Run("a commit of thousands of events comes back whole", func(t *testing.T) {
		l := open(t)
		c := commit(Fill(t, l, 1)[0].Checkpoint, 5000, "")
		require.NoError(t, l.Append(t.Context(), c))
		require.Equal(t, []log.Commit{c}, read(t, l, c.Start()))
	})
	t.Run("a checkpoint beyond the end is a loss", func(t *testing.T) {
		l := open(t)
		beyond := commit(Fill(t, l, 2)[1].Checkpoint, 1, "lost")
		require.ErrorIs(t, log.Holds(t.Context(), l, beyond.Checkpoint), log.ErrLost)
	})
}

// Fill appends n commits of one to three events to an empty log.
func Fill(t *testing.T, l log.Log, n int) []log.Commit {
	commits, at := make([]log.Commit, n), log.Checkpoint{Log: "test"}
	for i := range commits {
		commits[i] = commit(at, 1+i%3, "故事")
		require.NoError(t, l.Append(t.Context(), commits[i]))
		at = commits[i].Checkpoint
	}
	return commits
}

func commit(after log.Checkpoint, events int, text string) log.Commit {
	var body []byte
	for i := range uint64(events) {
		body = fmt.Appendf(body, `{"position":%d,"type":"test.happened","version":1,"data":{"text":%q}}`+"\n", after.Position+i+1, text)
	}
	return after.Next(body)
}

func read(t *testing.T, l log.Log, after log.Checkpoint) (commits []log.Commit) {
	for c, err := range log.After(t.Context(), l, after) {
		require.NoError(t, err)
		commits = append(commits, c)
	}
	return commits
}
