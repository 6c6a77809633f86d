package store

import (
	"bytes"
	"hash/maphash"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2"
)

// presenceWords makes the filter 8 MiB, which wrongly admits about one key in fifty at five million documents.
const presenceWords = 1 << 20

// loadAfter leaves the processors to the rest of start-up.
const loadAfter = 500 * time.Millisecond

// presence is a Bloom filter of the keys of documents. Most commands ask for something that is not there yet, such as
// the new order, and Pebble looks through every level to say so. A key's bits share one word, to cost one cache miss.
type presence struct {
	seed   maphash.Seed
	words  []atomic.Uint64
	loaded atomic.Bool
}

func newPresence() *presence {
	return &presence{seed: maphash.MakeSeed(), words: make([]atomic.Uint64, presenceWords)}
}

func (p *presence) bits(key []byte) (word *atomic.Uint64, mask uint64) {
	h := maphash.Bytes(p.seed, key)
	return &p.words[h%presenceWords], 1<<(h>>58) | 1<<(h>>52&63) | 1<<(h>>46&63) | 1<<(h>>40&63)
}

// add must come before the document is written.
func (p *presence) add(key []byte) {
	word, mask := p.bits(key)
	word.Or(mask)
}

// admits reports whether a document may exist. Until the filter is loaded, any may.
func (p *presence) admits(key []byte) bool {
	word, mask := p.bits(key)
	return !p.loaded.Load() || word.Load()&mask == mask
}

// load adds the documents that are already stored, unless it is stopped first.
func (p *presence) load(db *pebble.DB, stop <-chan struct{}) error {
	select {
	case <-stop:
		return nil
	case <-time.After(loadAfter):
	}
	it, err := db.NewIter(nil)
	if err != nil {
		return err
	}
	for more := it.First(); more; {
		select {
		case <-stop:
			return it.Close()
		default:
		}
		if space, rest, _ := bytes.Cut(it.Key(), []byte{0}); bytes.HasPrefix(rest, []byte(setTag[1:])) {
			more = it.SeekGE([]byte(string(space) + "\x01")) // sets come last in a space
		} else {
			p.add(it.Key())
			more = it.Next()
		}
	}
	err = it.Close()
	p.loaded.Store(err == nil)
	return err
}
