package backup

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/events/log"
	"storyhall/events/log/logtest"
	"storyhall/internal/broker"
	"storyhall/internal/media"
	"storyhall/internal/vault"
)

func library(t testing.TB) *media.Library {
	return &media.Library{Store: media.Folder{Dir: t.TempDir()}, SpoolDir: t.TempDir(), Room: func() error { return nil }}
}

func newRecord(t testing.TB) Record {
	b, err := broker.Embed(t.TempDir(), slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(b.Close)
	r := Record{Log: new(logtest.Memory), Media: library(t)}
	r.Keys, err = vault.OpenJetStream(t.Context(), b)
	require.NoError(t, err)
	r.Media.Hold, err = media.OpenHold(t.Context(), b)
	require.NoError(t, err)
	return r
}

// grow adds a key, a file and a commit of two events.
func grow(t testing.TB, r Record, name string, file io.Reader) {
	at, err := r.Log.Last(t.Context())
	require.NoError(t, err)
	at.Log = "one"
	_, err = put(t.Context(), r.Media, name+"/audio.mp3", file)
	require.NoError(t, errors.Join(err, r.Keys.Create(t.Context(), name, bytes.Repeat([]byte(name), 32)[:32]), r.Log.Append(t.Context(), at.Next([]byte(name+"\n{}\n")))))
}

// parts is a sink that lists what it gets.
type parts []string

func (p *parts) Key(_ context.Context, name string, key []byte) error {
	*p = append(*p, fmt.Sprintf("key %s %x", name, key))
	return nil
}

func (p *parts) File(_ context.Context, key string, content Content) error {
	file, _, err := content()
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := io.ReadAll(file)
	*p = append(*p, fmt.Sprintf("file %s %s", key, data))
	return err
}

func (p *parts) Commit(_ context.Context, c log.Commit) error {
	*p = append(*p, fmt.Sprintf("commit %v %s", c.Checkpoint, c.Body))
	return nil
}

func readAll(ctx context.Context, archive []byte) (got parts, _ error) {
	b, err := File(bytes.NewReader(archive))
	if err != nil {
		return nil, err
	}
	err = b.CopyTo(ctx, &got)
	return got, err
}

func sample(t testing.TB) (archive []byte, want parts) {
	r := newRecord(t)
	grow(t, r, "ann", strings.NewReader("one"))
	grow(t, r, "bob", strings.NewReader("two"))
	require.NoError(t, r.Keys.Erase(t.Context(), "bob"))
	var out bytes.Buffer
	require.NoError(t, r.Archive(t.Context(), &out, time.Now()))
	last, err := r.Log.Last(t.Context())
	require.NoError(t, errors.Join(err, r.CopyTo(t.Context(), &want, Span{To: last})))
	return out.Bytes(), want
}

func TestAnyChangedOrMissingByteIsFound(t *testing.T) {
	archive, want := sample(t)
	got, err := readAll(t.Context(), archive)
	require.NoError(t, err)
	require.Len(t, got, 6)
	require.Equal(t, want, got)
	for i := range archive {
		_, err := readAll(t.Context(), archive[:i])
		require.Error(t, err, "cut at %d", i)
		archive[i] ^= 1
		_, err = readAll(t.Context(), archive)
		require.Error(t, err, "changed at %d", i)
		archive[i] ^= 1
	}
	_, err = readAll(t.Context(), append(archive, 0))
	require.ErrorIs(t, err, ErrDamaged)
}

func TestARunCopiesOnlyWhatIsNew(t *testing.T) {
	ctx, r, shelf := t.Context(), newRecord(t), Shelf{library(t)}
	dir := shelf.Store.(media.Folder).Dir
	grow(t, r, "ann", strings.NewReader("first sound"))
	_, err := shelf.Add(ctx, r, time.Now())
	require.NoError(t, err)
	stored := filepath.Join(dir, shelvedKey("ann/audio.mp3"))
	before, err := os.Stat(stored)
	require.NoError(t, err)

	grow(t, r, "bob", strings.NewReader("second sound"))
	run, err := shelf.Add(ctx, r, time.Now())
	require.NoError(t, err)
	after, _ := os.Stat(stored)
	require.True(t, os.SameFile(before, after))
	added, _ := os.ReadFile(filepath.Join(dir, run.partKey(0)))
	for text, there := range map[string]bool{"ann 616e": false, "ann\n{}": false, "bob 626f": true, "bob\n{}": true} {
		require.Equal(t, there, bytes.Contains(added, []byte(text)), text)
	}
	_, err = shelf.Add(ctx, r, time.Now())
	require.NoError(t, err, "with nothing new")

	var got, want parts
	b, err := shelf.Backup(ctx, Latest)
	require.NoError(t, err)
	require.NoError(t, errors.Join(b.CopyTo(ctx, &got), r.CopyTo(ctx, &want, b.Span)))
	require.ElementsMatch(t, want, got)

	file, _ := os.ReadFile(stored)
	require.NoError(t, os.WriteFile(stored, bytes.Replace(file, []byte("first"), []byte("worst"), 1), 0o600))
	require.ErrorIs(t, b.CopyTo(ctx, new(Tally)), ErrDamaged)
	require.NoError(t, os.Remove(stored))
	require.ErrorIs(t, b.CopyTo(ctx, new(Tally)), fs.ErrNotExist)

	other := newRecord(t)
	require.NoError(t, other.Log.Append(ctx, log.Checkpoint{Log: "two"}.Next([]byte("{}\n"))))
	_, err = shelf.Add(ctx, other, time.Now())
	require.ErrorContains(t, err, "another site")
}

func TestARunIsWholeThoughEarlierOnesWereDeleted(t *testing.T) {
	ctx, r, shelf := t.Context(), newRecord(t), Shelf{library(t)}
	add := func() Run {
		grow(t, r, strings.ToLower(rand.Text()), strings.NewReader("sound"))
		run, err := shelf.Add(ctx, r, time.Now())
		require.NoError(t, err)
		return run
	}
	oldest := add()
	for _, lost := range []func(Run) string{func(r Run) string { return r.partKey(0) }, func(r Run) string { return runKey(r.Name) }} {
		require.Equal(t, oldest.Name, add().Previous)
		require.NoError(t, shelf.Delete(ctx, lost(oldest)))
		oldest = add()

		var got, want parts
		b, err := shelf.Backup(ctx, Latest)
		require.NoError(t, err)
		require.NoError(t, errors.Join(b.CopyTo(ctx, &got), r.CopyTo(ctx, &want, b.Span)))
		require.ElementsMatch(t, want, got)
	}
}

func TestMemoryDoesNotGrowWithAFile(t *testing.T) {
	r, shelf := newRecord(t), Shelf{library(t)}
	grow(t, r, "ann", io.LimitReader(rand.Reader, 32<<20))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	require.NoError(t, r.Archive(t.Context(), io.Discard, time.Now()))
	_, err := shelf.Add(t.Context(), r, time.Now())
	require.NoError(t, err)
	b, err := shelf.Backup(t.Context(), Latest)
	require.NoError(t, err)
	require.NoError(t, b.CopyTo(t.Context(), new(Tally)))
	runtime.ReadMemStats(&after)
	require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(8<<20))
}

func TestALongLogIsCutIntoParts(t *testing.T) {
	ctx, r, shelf := t.Context(), newRecord(t), Shelf{library(t)}
	body, at := append(bytes.Repeat([]byte{'x'}, log.MaxBodyBytes-1), '\n'), log.Checkpoint{Log: "one"}
	for range partBytes/len(body) + 2 {
		c := at.Next(body)
		require.NoError(t, r.Log.Append(ctx, c))
		at = c.Checkpoint
	}
	run, err := shelf.Add(ctx, r, time.Now())
	require.NoError(t, err)
	require.Equal(t, 2, run.Parts)
	b, err := shelf.Backup(ctx, run.Name)
	require.NoError(t, err)
	var tally Tally
	require.NoError(t, b.CopyTo(ctx, &tally))
	require.EqualValues(t, at.Commit, tally.Commits)
}

func FuzzArchive(f *testing.F) {
	archive, want := sample(f)
	f.Add(archive)
	f.Fuzz(func(t *testing.T, archive []byte) {
		if got, err := readAll(t.Context(), archive); err == nil {
			require.ElementsMatch(t, want, got, "no other archive matches its checksum")
		}
	})
}

// FuzzEntry puts its input past tar's checksums and the archive's, as somebody who forges a backup would.
func FuzzEntry(f *testing.F) {
	commit, _ := log.Checkpoint{Log: "one"}.Next([]byte("{}\n")).Marshal()
	f.Add("log/1", slices.Concat(commit, commit))
	f.Add("keys/1", []byte("site "+strings.Repeat("0f", 32)+"\nann \n"))
	f.Add("media/../a/audio.mp3", []byte("sound"))
	f.Add("listed/1", []byte("a/audio.mp3\n"))
	f.Fuzz(func(t *testing.T, name string, content []byte) {
		var archive bytes.Buffer
		if write(&archive, Header{Format: Format}, func(w *writer) error { return w.entry(name, int64(len(content)), bytes.NewReader(content)) }) != nil {
			return
		}
		r, err := Open(&archive)
		require.NoError(t, err)
		var got parts
		r.listed = func(key string) error { got = append(got, "file "+key+" "); return nil }
		if err := r.CopyTo(t.Context(), &got); err != nil {
			require.ErrorIs(t, err, ErrDamaged)
		}
		for _, part := range got {
			require.NotRegexp(t, `^file (/|\.\./)|^key [^ ]*[*>.]`, part)
		}
	})
}
