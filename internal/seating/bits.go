package seating

// Bits is a set of seats: seat i is bit i%8 of byte i/8. In JSON it is base64, so 50,000 seats take 8.4 KB.
type Bits []byte

// NewBits returns an empty set with room for so many seats.
func NewBits(seats int) Bits { return make(Bits, (seats+7)/8) }

// Has says whether a seat is in the set.
func (b Bits) Has(seat int) bool { return seat/8 < len(b) && b[seat/8]&(1<<(seat%8)) != 0 }

// Set puts a seat in the set, or takes it out.
func (b Bits) Set(seat int, in bool) {
	if in {
		b[seat/8] |= 1 << (seat % 8)
	} else {
		b[seat/8] &^= 1 << (seat % 8)
	}
}
