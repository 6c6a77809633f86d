package search

import (
	"context"
	"encoding/binary"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/cespare/xxhash/v2"
)

// Memory is the index that needs no server. Its zero value is empty.
type Memory struct {
	serving atomic.Pointer[memoryCopy]
}

// memoryCopy numbers documents as they come. One whose text changes gets a new number, and its old one is dead.
type memoryCopy struct {
	writing sync.Mutex // whoever holds it may read without mu

	mu         sync.RWMutex
	checkpoint string
	postings   postings
	labels     labels
	numbered   map[string]uint32
	live       roaring.Bitmap
	// These go by a document's number.
	stored    []stored
	columns   [Columns][]float64
	idStarts  []uint64 // to break most ties without a look at the id
	labelSets []uint32
}

type stored struct {
	id, card string
	text     uint64 // a hash, to tell whether it must be analysed again
}

func textOf(d *Document) uint64 {
	return xxhash.Sum64String(d.Title + "\x00" + d.Creator + "\x00" + d.Intro)
}

func newMemoryCopy() *memoryCopy { return &memoryCopy{numbered: map[string]uint32{}} }

func (m *Memory) current() *memoryCopy {
	if m.serving.Load() == nil {
		m.serving.CompareAndSwap(nil, newMemoryCopy())
	}
	return m.serving.Load()
}

// Open implements Index.
func (m *Memory) Open(context.Context) (Copy, error) {
	const fewDead = 10_000
	c := m.current()
	c.mu.RLock()
	defer c.mu.RUnlock()
	return Copy{Checkpoint: c.checkpoint, Worn: len(c.stored) > 2*len(c.numbered)+fewDead, Apply: c.apply}, nil
}

// Rebuild implements Index.
func (m *Memory) Rebuild(_ context.Context, fill func(Copy) error) error {
	next := newMemoryCopy()
	if err := fill(Copy{Apply: next.apply}); err != nil {
		return err
	}
	m.serving.Store(next)
	return nil
}

func (c *memoryCopy) apply(_ context.Context, b Batch) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	var fresh []*Document
	for i := range b.Put {
		if doc, known := c.numbered[b.Put[i].ID]; !known || c.stored[doc].text != textOf(&b.Put[i]) {
			fresh = append(fresh, &b.Put[i])
		}
	}
	terms := analyseAll(fresh)

	c.mu.Lock()
	defer c.mu.Unlock()
	if len(fresh) > 0 {
		c.postings.add(uint32(len(c.stored)), terms)
	}
	for _, d := range fresh {
		c.delete(d.ID)
		c.number(strings.Clone(d.ID), textOf(d)) // or the id would keep what it was cut from
	}
	for _, d := range b.Put {
		doc := c.numbered[d.ID]
		c.stored[doc].card, c.labelSets[doc] = d.Card, c.labels.move(doc, c.labelSets[doc], d.Labels)
		c.renumber(doc, d.Numbers[:])
	}
	for _, id := range b.Delete {
		c.delete(id)
	}
	for id, numbers := range b.Renumber {
		if doc, known := c.numbered[id]; known {
			c.renumber(doc, numbers)
		}
	}
	c.checkpoint = b.Checkpoint
	return nil
}

func analyseAll(documents []*Document) [][]term {
	terms := make([][]term, len(documents))
	if len(documents) > 0 {
		inParallel(func(worker, workers int) {
			var a analyser
			for i := worker; i < len(documents); i += workers {
				terms[i] = a.analyse(documents[i])
			}
		})
	}
	return terms
}

func (c *memoryCopy) number(id string, text uint64) {
	doc := uint32(len(c.stored))
	var start [8]byte
	copy(start[:], id)
	c.numbered[id] = doc
	c.live.Add(doc)
	c.stored = append(c.stored, stored{id: id, text: text})
	c.idStarts, c.labelSets = append(c.idStarts, binary.BigEndian.Uint64(start[:])), append(c.labelSets, noLabels)
	for i := range c.columns {
		c.columns[i] = append(c.columns[i], 0)
	}
}

func (c *memoryCopy) renumber(doc uint32, numbers []float64) {
	for i, n := range numbers {
		c.columns[i][doc] = n
	}
}

func (c *memoryCopy) delete(id string) {
	if doc, known := c.numbered[id]; known {
		delete(c.numbered, id)
		c.live.Remove(doc)
		c.stored[doc], c.labelSets[doc] = stored{}, c.labels.move(doc, c.labelSets[doc], nil)
	}
}
