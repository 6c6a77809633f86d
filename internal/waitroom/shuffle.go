package waitroom

import (
	"crypto/sha256"
	"encoding/binary"
	"math/bits"
)

const rounds = 8

// shuffle returns where the nth of count lands in the order that a seed draws, without drawing the others. It is a
// Feistel network over the next power of four, applied again until the result is one of the count.
func shuffle(seed string, nth, count int) int {
	half := max(2, (bits.Len(uint(count))+1)/2)
	mask := uint64(1)<<half - 1
	key := binary.BigEndian.AppendUint64(append(make([]byte, 0, 64), seed...), uint64(count))
	for n := uint64(nth); ; {
		left, right := n>>half, n&mask
		for round := range uint64(rounds) {
			hash := sha256.Sum256(binary.BigEndian.AppendUint64(key, right*rounds+round))
			left, right = right, (left+binary.BigEndian.Uint64(hash[:]))&mask
		}
		if n = left<<half | right; n < uint64(count) {
			return int(n)
		}
	}
}
