package store

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"storyhall/events/log"
)

const (
	hotDocs   = 16 << 10 // in each of the cache's two generations
	keptBytes = 4 << 20  // of a buffer, from one Commit to the next
)

// Writer is a Batch, or anything that embeds one.
type Writer interface{ batch() *Batch }

// Batch is the working copy of one space, for one goroutine. It keeps hot documents decoded, and writes each
// changed one once for each Commit, however often it changed. A failure of the store is a panic: whoever
// runs the code that uses a batch recovers and calls Discard.
type Batch struct {
	ctx    context.Context
	store  Store
	schema *Schema
	space  string
	at     log.Checkpoint

	hot, warm map[docKey]*entry
	last      [256]*entry // by table: a command asks for the same few documents again and again
	dirty     []*entry
	marks     marks

	// These serve one Commit after another.
	encoded bytes.Buffer
	changes []Change
}

type docKey struct{ prefix, id string }

func (k docKey) compare(other docKey) int {
	if k.prefix != other.prefix {
		return strings.Compare(k.prefix, other.prefix)
	}
	return strings.Compare(k.id, other.id)
}

type entry struct {
	key   docKey
	value any // a pointer to the document; nil if there is none
	dirty bool
	known bool // it was read from the store, so it is in use; most new documents are never looked at again
}

// Open starts a batch at the space's checkpoint.
func Open(ctx context.Context, s Store, schema *Schema, space string) (*Batch, error) {
	at, err := s.Checkpoint(ctx, space)
	return &Batch{ctx: ctx, store: s, schema: schema, space: space, at: at, hot: map[docKey]*entry{}}, err
}

// At returns the checkpoint of the last Commit.
func (b *Batch) At() log.Checkpoint { return b.at }

// Changed reports whether there is anything to commit.
func (b *Batch) Changed() bool { return len(b.dirty)+len(b.marks.sets) > 0 }

// Commit stores the changes as the state at the checkpoint, and returns them, good until the next Commit. They are in
// the order of their keys, in which a store takes them fastest.
func (b *Batch) Commit(to log.Checkpoint) ([]Change, error) {
	if b.encoded.Reset(); b.encoded.Cap() > keptBytes {
		b.encoded, b.changes = bytes.Buffer{}, nil
	}
	encoder := json.NewEncoder(&b.encoded)
	encoder.SetEscapeHTML(false)
	clear(b.changes)
	changes := b.changes[:0]
	slices.SortFunc(b.dirty, func(x, y *entry) int { return x.key.compare(y.key) })
	for _, e := range b.dirty {
		change, from := Change{Key: e.key.prefix + e.key.id, Delete: e.value == nil}, b.encoded.Len()
		if !change.Delete {
			if err := encoder.Encode(e.value); err != nil {
				return nil, fmt.Errorf("encode %s: %w", change.Key, err)
			}
			change.Value = b.encoded.Bytes()[from : b.encoded.Len()-len("\n")]
		}
		changes = append(changes, change)
	}
	changes = b.marks.appendTo(changes)
	b.changes = changes
	if err := b.store.Apply(b.ctx, b.space, b.at, to, changes); err != nil {
		return nil, err
	}
	for _, e := range b.dirty {
		if e.dirty = false; !e.known {
			delete(b.hot, e.key)
			delete(b.warm, e.key)
		}
	}
	b.at = to
	b.reset()
	return changes, nil
}

// Discard forgets the changes since the last Commit.
func (b *Batch) Discard() {
	for _, e := range b.dirty {
		delete(b.hot, e.key)
		delete(b.warm, e.key)
	}
	b.reset()
}

// Skip moves to a checkpoint that another has stored, and forgets every document.
func (b *Batch) Skip(to log.Checkpoint) {
	b.at, b.hot, b.warm = to, map[docKey]*entry{}, nil
	b.reset()
}

func (b *Batch) reset() {
	clear(b.last[:])
	clear(b.dirty)
	b.dirty = b.dirty[:0]
	b.marks.reset()
	b.age()
}

// Source implements Reader.
func (b *Batch) Source(schema *Schema) Source { return b.of(schema) }

// Fail implements Source.
func (*Batch) Fail(err error) { panic(err) }

// Doc implements Source, with the document as it was last committed.
func (b *Batch) Doc(key string) []byte {
	data, err := b.store.Get(b.ctx, b.space, key)
	if err != nil {
		b.Fail(err)
	}
	return data
}

// Members implements Source, with the changes since the last Commit.
func (b *Batch) Members(set string, r Range) []string {
	marked, wider := b.marks.of(set), r
	wider.Limit += len(marked)
	members, err := b.store.Members(b.ctx, b.space, set, wider)
	if err != nil {
		b.Fail(err)
	}
	return overlay(members, marked, r)
}

func (b *Batch) batch() *Batch { return b }

func (b *Batch) of(schema *Schema) *Batch {
	if schema != b.schema {
		panic(fmt.Sprintf("store: %s can't use the data of %s", b.schema.Name, schema.Name))
	}
	return b
}

func (b *Batch) cached(table int, key docKey) *entry {
	last := &b.last[table%len(b.last)]
	if *last == nil || (*last).key != key {
		if *last = b.hot[key]; *last == nil {
			if *last = b.warm[key]; *last != nil {
				b.hot[key] = *last
			}
		}
	}
	return *last
}

func (b *Batch) keep(table int, e *entry) {
	b.age()
	b.hot[e.key], b.last[table%len(b.last)] = e, e
}

// age drops the documents that went unused for a whole generation. Changed ones must stay, so it waits for none.
func (b *Batch) age() {
	if len(b.hot) >= cmp.Or(b.schema.HotDocs, hotDocs) && len(b.dirty) == 0 {
		clear(b.last[:])
		clear(b.warm)
		if b.hot, b.warm = b.warm, b.hot; b.hot == nil {
			b.hot = map[docKey]*entry{}
		}
	}
}

func (b *Batch) replace(table int, key docKey, value any) {
	e := b.cached(table, key)
	if e == nil {
		e = &entry{key: key}
		b.keep(table, e)
	}
	e.value = value
	b.touch(e)
}

func (b *Batch) touch(e *entry) {
	if !e.dirty {
		e.dirty = true
		b.dirty = append(b.dirty, e)
	}
}
