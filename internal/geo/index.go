package geo

import (
	"math"
	"slices"
)

// vector is a point on the unit sphere. The straight line between two orders them as the great circle does, and
// knows of no date line and no pole.
type vector [3]float64

func (p Point) vector() vector {
	sinLat, cosLat := math.Sincos(p.Lat * radian)
	sinLon, cosLon := math.Sincos(p.Lon * radian)
	return vector{cosLat * cosLon, cosLat * sinLon, sinLat}
}

// gap is the square of the straight line between two vectors. The conversions keep any processor from fusing the
// steps, so that every node of a site computes the same cursor.
func (a vector) gap(b vector) float64 {
	x, y, z := a[0]-b[0], a[1]-b[1], a[2]-b[2]
	return float64(x*x) + float64(y*y) + float64(z*z)
}

type box struct{ least, most vector }

func (b box) nearest(to vector) (v vector) {
	for i := range v {
		if v[i] = to[i]; v[i] < b.least[i] {
			v[i] = b.least[i]
		} else if v[i] > b.most[i] {
			v[i] = b.most[i]
		}
	}
	return v
}

func (b box) farthest(from vector) (v vector) {
	for i := range v {
		if v[i] = b.least[i]; b.most[i]-from[i] > from[i]-b.least[i] {
			v[i] = b.most[i]
		}
	}
	return v
}

const (
	leafSize = 32
	maxDepth = 3 * 30 // cells of a centimetre, which no more halving would tell apart
)

// Index finds the places that are nearest to a point. It is a k-d tree that halves space rather than the places,
// so no order of adding them unbalances it. The zero value is empty. It is not safe to change while it is read.
type Index[T any] struct{ root *node[T] }

type node[T any] struct {
	bounds box // of all that was ever below it
	middle float64
	halves *[2]*node[T] // nil in a leaf
	places []place[T]
}

type place[T any] struct {
	at    vector
	id    string
	value T
}

// Add adds a place, whose id must be new.
func (x *Index[T]) Add(id string, at Point, value T) {
	x.root = x.root.with(place[T]{at.vector(), id, value}, box{vector{-1, -1, -1}, vector{1, 1, 1}}, 0)
}

func (n *node[T]) with(p place[T], cell box, depth int) *node[T] {
	if n == nil {
		n = &node[T]{bounds: box{p.at, p.at}, middle: (cell.least[depth%3] + cell.most[depth%3]) / 2}
	}
	for i, v := range p.at {
		n.bounds.least[i], n.bounds.most[i] = min(n.bounds.least[i], v), max(n.bounds.most[i], v)
	}
	if n.halves == nil && (len(n.places) < leafSize || depth == maxDepth) {
		n.places = append(n.places, p)
		return n
	}
	descend := func(p place[T]) {
		half, side := cell, n.side(p.at, depth)
		if side == 0 {
			half.most[depth%3] = n.middle
		} else {
			half.least[depth%3] = n.middle
		}
		n.halves[side] = n.halves[side].with(p, half, depth+1)
	}
	if n.halves == nil {
		n.halves = new([2]*node[T])
		for _, old := range n.places {
			descend(old)
		}
		n.places = nil
	}
	descend(p)
	return n
}

func (n *node[T]) side(at vector, depth int) int {
	if at[depth%3] < n.middle {
		return 0
	}
	return 1
}

// Remove takes out the place that was added with this id and point.
func (x *Index[T]) Remove(id string, at Point) {
	n, v := x.root, at.vector()
	for depth := 0; n != nil && n.halves != nil; depth++ {
		n = n.halves[n.side(v, depth)]
	}
	if n != nil {
		n.places = slices.DeleteFunc(n.places, func(p place[T]) bool { return p.id == id })
	}
}

// Query asks for the places that are nearest to a point.
type Query struct {
	Near    Point
	WithinM float64 // 0 for any distance
	After   Rank    // that of the last place of the page before, if any
	Limit   int     // at least 1
}

// Hit is a place that was found.
type Hit[T any] struct {
	Rank
	Value T
}

// Nearest returns the nearest places, in the order of their ranks.
func (x *Index[T]) Nearest(q Query) []Hit[T] {
	s := search[T]{from: q.Near.vector(), after: q.After, worst: math.Inf(1), best: make([]Hit[T], 0, q.Limit)}
	if q.WithinM > 0 && q.WithinM < math.Pi*earthRadiusM {
		line := 2 * math.Sin(q.WithinM/earthRadiusM/2)
		s.worst = line * line
	}
	s.visit(x.root, 0)
	return s.best
}

type search[T any] struct {
	from  vector
	after Rank
	worst float64 // no place with a wider gap is wanted
	best  []Hit[T]
}

func (s *search[T]) visit(n *node[T], depth int) {
	if n == nil || n.bounds.nearest(s.from).gap(s.from) > s.worst || s.after.gap > 0 && n.bounds.farthest(s.from).gap(s.from) < s.after.gap {
		return
	}
	if n.halves != nil {
		near := n.side(s.from, depth)
		s.visit(n.halves[near], depth+1)
		s.visit(n.halves[1-near], depth+1)
	}
	for i := range n.places {
		p := &n.places[i]
		if rank := (Rank{p.at.gap(s.from), p.id}); rank.gap <= s.worst && s.after.before(rank) {
			s.keep(Hit[T]{rank, p.value})
		}
	}
}

// keep inserts a hit in order. A page is short, so that beats a heap.
func (s *search[T]) keep(hit Hit[T]) {
	i := len(s.best)
	if i < cap(s.best) {
		s.best = s.best[:i+1]
	} else if i--; !hit.before(s.best[i].Rank) {
		return
	}
	for ; i > 0 && hit.before(s.best[i-1].Rank); i-- {
		s.best[i] = s.best[i-1]
	}
	if s.best[i] = hit; len(s.best) == cap(s.best) {
		s.worst = s.best[len(s.best)-1].gap
	}
}
