package seating

import (
	"encoding/binary"
	"math/bits"
	"net/http"
	"slices"

	"storyhall/internal/problem"
)

// MaxParty is the most seats that Best keeps together.
const MaxParty = 60

// The reasons why Best finds nothing.
var (
	ErrTooFew = problem.New(http.StatusConflict, "sold_out", "There are not enough seats left.")
	ErrSplit  = problem.New(http.StatusConflict, "no_adjacent_seats", "There are enough seats left, but not side by side.")
)

// Index knows which seats are taken, and finds the best of the rest in a time that does not depend on how many those
// are. It is not safe for concurrent use.
type Index struct {
	hall  *Hall
	taken []uint64
	left  []int
	// trees has a binary tree for each category, as in a heap, whose leaves are its runs from best to worst. Bit n of a
	// node says that a run below it has a stretch of exactly n free seats; bit 63 stands for all longer ones too.
	trees [][]uint64
}

// NewIndex returns the index of a hall in which some seats, or none (nil), are taken.
func NewIndex(hall *Hall, taken Bits) *Index {
	x := &Index{hall, make([]uint64, hall.Len()/64+1), slices.Clone(hall.sizes), make([][]uint64, len(hall.runs))}
	for seat := range min(hall.Len(), 8*len(taken)) {
		if taken.Has(seat) {
			x.flip(seat, -1)
		}
	}
	for category, runs := range hall.runs {
		x.trees[category] = make([]uint64, 2<<bits.Len(uint(len(runs))))
		for r := range runs {
			x.measure(category, r)
		}
	}
	return x
}

// Taken says whether a seat is taken.
func (x *Index) Taken(seat int) bool { return x.taken[seat/64]&(1<<(seat%64)) != 0 }

// Left is the number of free seats in a category.
func (x *Index) Left(category int) int { return x.left[category] }

// Bits returns a copy of the set of taken seats.
func (x *Index) Bits() Bits {
	set := make(Bits, 0, 8*len(x.taken))
	for _, word := range x.taken {
		set = binary.LittleEndian.AppendUint64(set, word)
	}
	return set[:(x.hall.Len()+7)/8]
}

// Take marks seats as taken, whether or not they were.
func (x *Index) Take(seats ...int) { x.mark(seats, true, -1) }

// Free marks seats as free, whether or not they were.
func (x *Index) Free(seats ...int) { x.mark(seats, false, +1) }

func (x *Index) mark(seats []int, taken bool, change int) {
	for i, seat := range seats {
		if x.Taken(seat) != taken {
			x.flip(seat, change)
		}
		at := &x.hall.seats[seat]
		if i+1 == len(seats) || x.hall.seats[seats[i+1]].run != at.run || x.hall.seats[seats[i+1]].category != at.category {
			x.measure(int(at.category), int(at.run))
		}
	}
}

func (x *Index) flip(seat, change int) {
	x.taken[seat/64] ^= 1 << (seat % 64)
	x.left[x.hall.CategoryOf(seat)] += change
}

// measure brings a run's leaf, and the nodes above it, up to date.
func (x *Index) measure(category, r int) {
	run, tree := x.hall.runs[category][r], x.trees[category]
	var lengths uint64
	for from, to := x.stretch(run.from, run.to); from < to; from, to = x.stretch(to, run.to) {
		lengths |= lengthBit(to - from)
	}
	for node := len(tree)/2 + r; node > 0 && tree[node] != lengths; node /= 2 {
		tree[node] = lengths
		lengths |= tree[node^1]
	}
}

func lengthBit(seats int) uint64 { return 1 << min(seats, 63) }

// stretch finds the first stretch of free seats from start on, which is empty if there is none before end.
func (x *Index) stretch(start, end int) (from, to int) {
	from = x.next(start, end, ^uint64(0))
	return from, x.next(from, end, 0)
}

// next finds the first seat whose bit is set once it is inverted with invert, or else returns end.
func (x *Index) next(seat, end int, invert uint64) int {
	for ; seat < end; seat = (seat/64 + 1) * 64 {
		if word := (x.taken[seat/64] ^ invert) >> (seat % 64); word != 0 {
			return min(seat+bits.TrailingZeros64(word), end)
		}
	}
	return end
}

// Best picks seats of a category for a party, and does not take them. They adjoin, and are the nearest to the stage
// that leave no single seat on its own, or failing that the nearest. If no stretch is long enough it answers ErrSplit,
// unless it may split the party, into as few groups as it can.
func (x *Index) Best(category, party int, maySplit bool) ([]int, error) {
	if party < 1 || party > x.left[category] {
		return nil, ErrTooFew
	}
	seats := make([]int, 0, party)
	if party <= x.longest(category) {
		return x.together(seats, category, party), nil
	}
	if !maySplit {
		return nil, ErrSplit
	}
	for len(seats) < party {
		before := len(seats)
		seats = x.together(seats, category, min(party-before, x.longest(category)))
		x.Take(seats[before:]...)
	}
	x.Free(seats...)
	return seats, nil
}

func (x *Index) longest(category int) int { return min(bits.Len64(x.trees[category][1])-1, MaxParty) }

// together appends adjoining seats for a party, for which there must be room.
func (x *Index) together(seats []int, category, party int) []int {
	tree := x.trees[category]
	wanted := (^uint64(0) << party) &^ lengthBit(party+1)
	if tree[1]&wanted == 0 {
		wanted = lengthBit(party + 1)
	}
	node := 1
	for node < len(tree)/2 {
		if node *= 2; tree[node]&wanted == 0 {
			node++
		}
	}
	run := x.hall.runs[category][node-len(tree)/2]
	ideal, first := run.best-party/2, -1
	for from, to := x.stretch(run.from, run.to); from < to; from, to = x.stretch(to, run.to) {
		if lengthBit(to-from)&wanted == 0 {
			continue
		}
		if start := from + offset(to-from-party, party, ideal-from); first < 0 || abs(start-ideal) < abs(first-ideal) {
			first = start
		}
	}
	for i := range party {
		seats = append(seats, first+i)
	}
	return seats
}

// offset says how far into a stretch with spare seats a party sits: near the ideal, with no lone seat on either side,
// and if it is not at an end then so that like parties can fill the seats before it.
func offset(spare, party, ideal int) int {
	if ideal >= spare {
		return spare
	}
	at := max(ideal, 0) / party * party
	switch {
	case at == 1:
		return 0
	case spare-at == 1:
		return spare
	}
	return at
}

func abs(n int) int { return max(n, -n) }
