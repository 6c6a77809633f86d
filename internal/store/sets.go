package store

import (
	"encoding/binary"
	"encoding/hex"
	"iter"
	"strings"
	"time"
)

// Sets is a family of sorted sets, one for each owner. A member sorts by its bytes, so ids sort by age;
// Rank puts any other order in front of an id.
type Sets struct {
	schema *Schema
	prefix string
}

// NewSets declares a family of sets.
func NewSets(schema *Schema, name string) Sets {
	return Sets{schema, schema.claim(name)}
}

// Add puts a member, which must not be empty, in the owner's set.
func (s Sets) Add(w Writer, owner, member string) {
	w.batch().of(s.schema).marks.add(s.prefix+owner, member, true)
}

// Remove takes a member out of the owner's set.
func (s Sets) Remove(w Writer, owner, member string) {
	w.batch().of(s.schema).marks.add(s.prefix+owner, member, false)
}

// Range returns a part of the owner's set.
func (s Sets) Range(r Reader, owner string, part Range) []string {
	return r.Source(s.schema).Members(s.prefix+owner, part)
}

// All yields the owner's whole set, in order, reading it a page at a time.
func (s Sets) All(r Reader, owner string) iter.Seq[string] { return s.After(r, owner, "") }

// After is All from just past a member.
func (s Sets) After(r Reader, owner, member string) iter.Seq[string] {
	return func(yield func(string) bool) {
		part := Range{After: member, Limit: 256}
		for {
			members := s.Range(r, owner, part)
			for _, part.After = range members {
				if !yield(part.After) {
					return
				}
			}
			if len(members) < part.Limit {
				return
			}
		}
	}
}

const rankLen = 16

// Rank returns a member that sorts by n, then by id.
func Rank[N ~int | ~int64 | ~uint64](n N, id string) string {
	var rank [8]byte
	binary.BigEndian.PutUint64(rank[:], uint64(n)^1<<63)
	return hex.EncodeToString(rank[:]) + ":" + id
}

// RankTime returns a member that sorts by the millisecond of t, then by id.
func RankTime(t time.Time, id string) string { return Rank(t.UnixMilli(), id) }

// ID returns the id in a member, ranked or not.
func ID(member string) string {
	if strings.IndexByte(member, ':') == rankLen {
		return member[rankLen+1:]
	}
	return member
}
