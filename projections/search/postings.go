package search

import (
	"runtime"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"
)

// postings says which documents have each term. Most terms are rare, and a bitmap takes some hundred bytes, so a term
// starts as one number, grows into a list, and only then becomes a bitmap.
type postings [16]shard

type shard struct {
	places  map[term]uint32
	lists   [][]uint32
	bitmaps []*roaring.Bitmap
	words   [1024]uint64 // a bit for each term with wordMark, which unlike places stays in the processor's cache
}

func (s *shard) wordBit(t term) (bits *uint64, bit uint64) {
	return &s.words[t>>54], 1 << (t >> 48 % 64)
}

// A place is a document's number, or one of these flags and an index.
const (
	inList   = 1 << 31
	inBitmap = 1 << 30

	longestList = 256
)

func (p *postings) shardOf(t term) int { return int(t>>32) % len(p) }

// add gives documents their terms. They are numbered from first, which is above every number so far.
func (p *postings) add(first uint32, documents [][]term) {
	inParallel(func(worker, workers int) {
		var mine [len(p)]bool
		for i := range mine {
			mine[i] = i%workers == worker
		}
		for i, terms := range documents {
			for _, t := range terms {
				if s := p.shardOf(t); mine[s] {
					p[s].add(t, first+uint32(i))
				}
			}
		}
	})
}

func (s *shard) add(t term, doc uint32) {
	switch place, known := s.places[t]; {
	case !known:
		s.enter(t, doc)
	case place&inBitmap != 0:
		s.bitmaps[place-inBitmap].Add(doc)
	case place&inList != 0:
		list := &s.lists[place-inList]
		if (*list)[len(*list)-1] != doc {
			*list = append(*list, doc)
		}
		if len(*list) == longestList {
			s.places[t], s.bitmaps = inBitmap+uint32(len(s.bitmaps)), append(s.bitmaps, roaring.BitmapOf(*list...))
			*list = nil
		}
	case place != doc:
		s.places[t], s.lists = inList+uint32(len(s.lists)), append(s.lists, []uint32{place, doc})
	}
}

// enter gives a new term its place.
func (s *shard) enter(t term, place uint32) {
	if s.places == nil {
		s.places = map[term]uint32{}
	}
	if s.places[t] = place; t&wordMark == wordMark {
		bits, bit := s.wordBit(t)
		*bits |= bit
	}
}

// get returns the documents that have a term, as a list or as a bitmap.
func (p *postings) get(t term) ([]uint32, *roaring.Bitmap) {
	s := &p[p.shardOf(t)]
	if bits, bit := s.wordBit(t); t&wordMark == wordMark && *bits&bit == 0 {
		return nil, nil
	}
	switch place, known := s.places[t]; {
	case !known:
		return nil, nil
	case place&inBitmap != 0:
		return nil, s.bitmaps[place-inBitmap]
	case place&inList != 0:
		return s.lists[place-inList], nil
	default:
		return []uint32{place}, nil
	}
}

func (p *postings) size(t term) int {
	list, bitmap := p.get(t)
	if bitmap != nil {
		return int(bitmap.GetCardinality())
	}
	return len(list)
}

// meeting returns those of some documents, or of all if that is nil, that meet a condition. Nobody may change the result.
func (p *postings) meeting(c *condition, some *roaring.Bitmap) *roaring.Bitmap {
	switch {
	case c == nil:
		return roaring.New()
	case c.all != nil:
		for _, need := range c.all {
			if some = p.meeting(need, some); some.IsEmpty() {
				break
			}
		}
		return some
	case c.any != nil:
		return p.meetingAny(c.any, some)
	}
	list, bitmap := p.get(c.term)
	if bitmap == nil {
		bitmap = roaring.BitmapOf(list...)
	}
	if some == nil {
		return bitmap
	}
	return roaring.And(bitmap, some)
}

func (p *postings) meetingAny(choices []*condition, some *roaring.Bitmap) *roaring.Bitmap {
	found := make([]*roaring.Bitmap, 0, 8)
	for _, choice := range choices {
		these := p.meeting(choice, some)
		if some != nil && these.GetCardinality() == some.GetCardinality() {
			return some
		} else if !these.IsEmpty() {
			found = append(found, these)
		}
	}
	return union(found)
}

// union may return one of its arguments.
func union(bitmaps []*roaring.Bitmap) *roaring.Bitmap {
	switch len(bitmaps) {
	case 0:
		return roaring.New()
	case 1:
		return bitmaps[0]
	}
	all := roaring.Or(bitmaps[0], bitmaps[1])
	for _, more := range bitmaps[2:] {
		all.Or(more)
	}
	return all
}

// inParallel runs work once on each processor.
func inParallel(work func(worker, workers int)) {
	var running sync.WaitGroup
	workers := min(runtime.GOMAXPROCS(0), len(postings{}))
	for worker := range workers {
		running.Go(func() { work(worker, workers) })
	}
	running.Wait()
}
