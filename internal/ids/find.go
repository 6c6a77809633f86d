package ids

import (
	"encoding/binary"
	"iter"
	"time"
)

// longest is the most letters and digits that are taken to start with an id, as those of payments and refunds do.
const longest = 32

var inAlphabet = func() (in [256]bool) {
	for _, c := range []byte("0123456789abcdefghjkmnpqrstvwxyz") {
		in[c] = true
	}
	return in
}()

// In yields where each id in a text starts. It looks at only a few bytes of the text between them.
func In(text []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for start := 0; start+Len <= len(text); {
			i := start + Len - 1
			for i >= start && inAlphabet[text[i]] {
				i--
			}
			if i >= start {
				start = i + 1
				continue
			}
			end := start + Len
			for end < len(text) && inAlphabet[text[end]] {
				end++
			}
			if end-start <= longest && !yield(start) {
				return
			}
			start = end + 1
		}
	}
}

// Time returns when an id was made, and whether it is one.
func Time(id string) (time.Time, bool) {
	raw, err := encoding.DecodeString(id)
	if err != nil || len(id) != Len || len(raw) != 16 {
		return time.Time{}, false
	}
	return time.UnixMilli(int64(binary.BigEndian.Uint64(raw) >> 16)), true
}
