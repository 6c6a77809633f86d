package store

import (
	"slices"
	"strings"
)

// marks are a batch's additions to sets and removals from them. Most sets get one or two, and few are read before
// the commit, so they are only listed until somebody needs them in order.
type marks struct {
	sets  []markedSet
	index map[string]int
	count int
}

type markedSet struct {
	name     string
	marks    []mark
	unsorted bool // a member may also be there twice, and then the later counts
}

type mark struct {
	member string
	added  bool
}

func (m *marks) add(name, member string, added bool) {
	at, listed := m.index[name]
	if !listed {
		if m.index == nil {
			m.index = map[string]int{}
		}
		at, m.index[name] = len(m.sets), len(m.sets)
		m.sets = append(m.sets, markedSet{name: name})
	}
	set := &m.sets[at]
	set.unsorted = set.unsorted || listed && member <= set.marks[len(set.marks)-1].member
	set.marks = append(set.marks, mark{member, added})
	m.count++
}

// of returns the last mark of each of a set's members, in their order.
func (m *marks) of(name string) []mark {
	if at, listed := m.index[name]; listed {
		return m.sets[at].sorted()
	}
	return nil
}

func (s *markedSet) sorted() []mark {
	if s.unsorted {
		slices.SortStableFunc(s.marks, func(a, b mark) int { return strings.Compare(a.member, b.member) })
		last := s.marks[:0]
		for i, m := range s.marks {
			if i+1 == len(s.marks) || s.marks[i+1].member != m.member {
				last = append(last, m)
			}
		}
		s.marks, s.unsorted = last, false
	}
	return s.marks
}

func (m *marks) appendTo(changes []Change) []Change {
	sets := make([]*markedSet, len(m.sets))
	for i := range sets {
		sets[i] = &m.sets[i]
	}
	slices.SortFunc(sets, func(a, b *markedSet) int { return strings.Compare(a.name, b.name) })
	for _, set := range sets {
		for _, mark := range set.sorted() {
			changes = append(changes, Change{Key: set.name, Member: mark.member, Delete: !mark.added})
		}
	}
	return changes
}

func (m *marks) reset() {
	clear(m.sets)
	clear(m.index)
	m.sets, m.count = m.sets[:0], 0
}

// overlay returns a part of a set, given the stored members from the start of that part on, and the set's marks.
func overlay(members []string, marked []mark, r Range) []string {
	if len(marked) == 0 {
		return members
	}
	order := strings.Compare
	if r.Descending {
		order = func(a, b string) int { return strings.Compare(b, a) }
	}
	members = slices.DeleteFunc(members, func(member string) bool {
		_, found := slices.BinarySearchFunc(marked, member, func(m mark, member string) int { return strings.Compare(m.member, member) })
		return found
	})
	for _, m := range marked {
		if m.added && (r.After == "" || order(m.member, r.After) > 0) {
			members = append(members, m.member)
		}
	}
	slices.SortFunc(members, order)
	return members[:min(len(members), r.Limit)]
}
