package log_test

import (
	"crypto/rand"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/events/log"
	"storyhall/events/log/logtest"
)

func openKurrent(t *testing.T, url, stream string) log.Log {
	l, err := log.OpenKurrent(url, stream)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, l.Close()) })
	return l
}

// With STORYHALL_TEST_KURRENT set to a real server's URL, the suite runs on that, and leaves its streams there.
func TestKurrent(t *testing.T) {
	url := os.Getenv("STORYHALL_TEST_KURRENT")
	if url == "" {
		url = logtest.StartKurrent(t).URL
	}
	logtest.Run(t, func(t *testing.T) log.Log { return openKurrent(t, url, "test-"+rand.Text()) })
}

func TestKurrentHoldsEachEventAsJSONUnderItsType(t *testing.T) {
	server := logtest.StartKurrent(t)
	logtest.Fill(t, openKurrent(t, server.URL, "s"), 2)
	events := server.Events("s")
	require.Len(t, events, 3)
	require.Subset(t, events[1].GetMetadata(), map[string]string{"type": "test.happened", "content-type": "application/json"})
	require.JSONEq(t, `{"position":2,"type":"test.happened","version":1,"data":{"text":"故事"}}`, string(events[1].GetData()))
}

func TestKurrentShowsOnlyWholeCommits(t *testing.T) {
	server := logtest.StartKurrent(t)
	l := openKurrent(t, server.URL, "s")
	commits := logtest.Fill(t, l, 3)
	server.Hide(1)
	last, err := l.Last(t.Context())
	require.NoError(t, err)
	require.Equal(t, commits[1].Checkpoint, last)
}

func TestKurrentSettlesAnAppendOfUnknownOutcome(t *testing.T) {
	server := logtest.StartKurrent(t)
	l := openKurrent(t, server.URL, "s")
	at := logtest.Fill(t, l, 1)[0].Checkpoint
	for _, fault := range []logtest.Fault{logtest.Dropped, logtest.Unacked} {
		c := at.Next([]byte(`{"type":"test.happened"}` + "\n"))
		server.FailNext(fault)
		err := l.Append(t.Context(), c)
		require.Error(t, err)
		require.NotErrorIs(t, err, log.ErrConflict)
		require.NoError(t, l.Append(t.Context(), c))
		at = c.Checkpoint
	}
	require.Len(t, server.Events("s"), 3)
}

func TestKurrentComesBackAfterItsClientHasGivenUp(t *testing.T) {
	server := logtest.StartKurrent(t)
	l := openKurrent(t, server.URL+"&maxDiscoverAttempts=1", "s")
	at := logtest.Fill(t, l, 1)[0].Checkpoint
	server.Stop()
	for range 4 {
		_, err := l.Last(t.Context())
		require.Error(t, err)
	}
	server.Start(t)
	require.Eventually(t, func() bool { last, _ := l.Last(t.Context()); return last == at }, time.Minute, 10*time.Millisecond)
}
