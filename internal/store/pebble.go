package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
	"github.com/cockroachdb/pebble/v2/sstable"
	"github.com/goccy/go-json"

	"storyhall/events/log"
)

// A key is the space, a zero byte, one of these, and then the name.
const (
	checkpointTag = "\x00c"
	docTag        = "\x00d"
	setTag        = "\x00s" // the set's name is followed by a zero byte and the member
)

// syncEvery bounds how much a power cut can take back. The log has it all, but the checkpoint is how a log
// that lost its tail is noticed.
const syncEvery = 500 * time.Millisecond

// Pebble is the store in a folder.
type Pebble struct {
	db       *pebble.DB
	docs     *presence
	spaces   sync.Map // name → *pebbleSpace
	unsynced atomic.Bool
	stop     chan struct{}
	workers  sync.WaitGroup
}

type pebbleSpace struct {
	sync.Mutex
	at *log.Checkpoint // nil until read
}

// OpenPebble opens the store in dir.
func OpenPebble(dir string, logger *slog.Logger) (*Pebble, error) {
	options := &pebble.Options{
		FormatMajorVersion:    pebble.FormatNewest,
		CacheSize:             128 << 20, // memtables count against it
		MemTableSize:          24 << 20,
		L0CompactionThreshold: 20, // half the rewriting of the default, for a few more places to look
		L0StopWritesThreshold: 64,
		LBaseMaxBytes:         256 << 20,
		Cleaner:               unrecycled{},
		Logger:                pebbleLog{logger.With("part", "pebble", "dir", dir)},
	}
	// Queues and lists of changes leave runs of tombstones that their cursors never step over. By default each run
	// would have a whole level rewritten.
	options.Experimental.TombstoneDenseCompactionThreshold = -1
	options.Levels[0] = pebble.LevelOptions{ // the other levels inherit these
		FilterPolicy: bloom.FilterPolicy(10),
		BlockSize:    16 << 10,
		Compression:  func() *sstable.CompressionProfile { return sstable.MinLZCompression },
	}
	db, err := pebble.Open(dir, options)
	if err != nil {
		return nil, fmt.Errorf("open %s (it holds only derived data, so deleting it is safe): %w", dir, err)
	}
	p := &Pebble{db: db, docs: newPresence(), stop: make(chan struct{})}
	p.workers.Go(func() { p.syncRegularly(logger) })
	p.workers.Go(func() {
		if err := p.docs.load(db, p.stop); err != nil {
			logger.Error("can't list the documents of a derived store", "error", err)
		}
	})
	return p, nil
}

// Close syncs and closes the store.
func (p *Pebble) Close() error {
	close(p.stop)
	p.workers.Wait()
	return p.db.Close()
}

func (p *Pebble) syncRegularly(logger *slog.Logger) {
	for tick := time.Tick(syncEvery); ; {
		select {
		case <-p.stop:
			return
		case <-tick:
		}
		if p.unsynced.Swap(false) {
			if err := p.db.LogData(nil, pebble.Sync); err != nil {
				logger.Error("can't sync a derived store", "error", err)
			}
		}
	}
}

// Get implements Store.
func (p *Pebble) Get(_ context.Context, space, key string) ([]byte, error) {
	if name := []byte(space + docTag + key); p.docs.admits(name) {
		return p.get(name)
	}
	return nil, nil
}

func (p *Pebble) get(key []byte) ([]byte, error) {
	value, closer, err := p.db.Get(key)
	if errors.Is(err, pebble.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return bytes.Clone(value), closer.Close()
}

// Members implements Store.
func (p *Pebble) Members(_ context.Context, space, set string, r Range) (members []string, err error) {
	name := space + setTag + set
	lower, upper := name+"\x00", name+"\x01"
	if r.After != "" && r.Descending {
		upper = lower + r.After
	} else if r.After != "" {
		lower += r.After + "\x00"
	}
	it, err := p.db.NewIter(&pebble.IterOptions{LowerBound: []byte(lower), UpperBound: []byte(upper)})
	if err != nil {
		return nil, err
	}
	first, next := it.First, it.Next
	if r.Descending {
		first, next = it.Last, it.Prev
	}
	for step := first; len(members) < r.Limit && step(); step = next {
		members = append(members, string(it.Key()[len(name)+1:]))
	}
	return members, it.Close()
}

// Checkpoint implements Store.
func (p *Pebble) Checkpoint(_ context.Context, space string) (at log.Checkpoint, err error) {
	err = p.with(space, func(s *pebbleSpace) error { at = *s.at; return nil })
	return at, err
}

// Apply implements Store.
func (p *Pebble) Apply(_ context.Context, space string, from, to log.Checkpoint, changes []Change) error {
	checkpoint, err := json.Marshal(to)
	if err != nil {
		return err
	}
	b := p.db.NewBatch()
	defer b.Close()
	err = b.Set([]byte(space+checkpointTag), checkpoint, nil)
	var key []byte
	for _, c := range changes {
		key = append(key[:0], space...)
		if c.Member == "" {
			key = append(append(key, docTag...), c.Key...)
			p.docs.add(key)
		} else {
			key = append(append(append(append(key, setTag...), c.Key...), 0), c.Member...)
		}
		if c.Delete {
			err = errors.Join(err, b.Delete(key, nil))
		} else {
			err = errors.Join(err, b.Set(key, c.Value, nil))
		}
	}
	if err != nil {
		return err
	}
	return p.with(space, func(s *pebbleSpace) error {
		if *s.at != from {
			return ErrMoved
		}
		if err := b.Commit(pebble.NoSync); err != nil {
			return err
		}
		*s.at = to
		p.unsynced.Store(true)
		return nil
	})
}

// Drop implements Store.
func (p *Pebble) Drop(_ context.Context, space string) error {
	from, to := []byte(space+"\x00"), []byte(space+"\x01")
	return p.with(space, func(s *pebbleSpace) error {
		s.at = nil
		return p.db.DeleteRange(from, to, pebble.Sync)
	})
}

// with runs f while it alone holds the space.
func (p *Pebble) with(space string, f func(*pebbleSpace) error) error {
	held, ok := p.spaces.Load(space)
	if !ok {
		held, _ = p.spaces.LoadOrStore(space, new(pebbleSpace))
	}
	s := held.(*pebbleSpace)
	s.Lock()
	defer s.Unlock()
	if s.at == nil {
		var at log.Checkpoint
		data, err := p.get([]byte(space + checkpointTag))
		if data != nil && err == nil {
			err = json.Unmarshal(data, &at)
		}
		if err != nil {
			return err
		}
		s.at = &at
	}
	return f(s)
}

type pebbleLog struct{ to *slog.Logger }

func (pebbleLog) Infof(string, ...any)             {}
func (l pebbleLog) Errorf(format string, v ...any) { l.to.Error(fmt.Sprintf(format, v...)) }

// Fatalf must not return: Pebble calls it when it can't go on, as on a full disk.
func (l pebbleLog) Fatalf(format string, v ...any) {
	l.to.Error("stopping, because derived data can't be written; the event log is unharmed", "error", fmt.Sprintf(format, v...))
	os.Exit(1)
}
