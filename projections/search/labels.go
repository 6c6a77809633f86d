package search

import (
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"
)

// labels says which documents have each label. Documents with the same labels share a set, so counting takes one
// step for each match, however many labels it has.
type labels struct {
	byName map[string]*label
	all    []*label
	setIDs map[string]uint32
	sets   [][]*label // the first is empty
}

const noLabels = 0

type label struct {
	name  string
	index int
	docs  roaring.Bitmap
}

// move gives a document the named labels in place of a set, and returns its new set.
func (l *labels) move(doc, from uint32, names []string) uint32 {
	to := l.setOf(names)
	for _, old := range l.sets[from] {
		old.docs.Remove(doc)
	}
	for _, added := range l.sets[to] {
		added.docs.Add(doc)
	}
	return to
}

func (l *labels) setOf(names []string) uint32 {
	if l.sets == nil {
		l.byName, l.setIDs, l.sets = map[string]*label{}, map[string]uint32{"": noLabels}, [][]*label{nil}
	}
	key := strings.Join(names, "\n")
	if id, known := l.setIDs[key]; known {
		return id
	}
	var set []*label
	for _, name := range names {
		if l.byName[name] == nil {
			l.byName[name] = &label{name: name, index: len(l.all)}
			l.all = append(l.all, l.byName[name])
		}
		if !slices.Contains(set, l.byName[name]) {
			set = append(set, l.byName[name])
		}
	}
	l.setIDs[key], l.sets = uint32(len(l.sets)), append(l.sets, set)
	return l.setIDs[key]
}

// having returns those of some documents, or of all if that is nil, that have any of the labels.
func (l *labels) having(names []string, some *roaring.Bitmap) *roaring.Bitmap {
	var found []*roaring.Bitmap
	for _, name := range names {
		if known := l.byName[name]; known != nil && some == nil {
			found = append(found, &known.docs)
		} else if known != nil {
			found = append(found, roaring.And(&known.docs, some))
		}
	}
	return union(found)
}

// count returns how many of the documents have each label, given the set of each.
func (l *labels) count(docs, setOf []uint32) map[string]int {
	bySet, byLabel := make([]int32, len(l.sets)), make([]int32, len(l.all))
	for _, doc := range docs {
		bySet[setOf[doc]]++
	}
	for set, n := range bySet {
		if n > 0 {
			for _, each := range l.sets[set] {
				byLabel[each.index] += n
			}
		}
	}
	counts := map[string]int{}
	for index, n := range byLabel {
		if n > 0 {
			counts[l.all[index].name] = int(n)
		}
	}
	return counts
}
