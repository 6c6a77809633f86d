package history

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strconv"

	"storyhall/internal/ids"
)

// Role is how an event names an id.
type Role uint8

// The roles. The zero value is any of them.
const (
	Any     Role = iota
	Subject      // the event is about it
	Actor        // it is who acted
	Account      // money moved in an account of its own, such as its wallet
)

var (
	subjectField = []byte(`"subject":"`)
	actorField   = []byte(`"actor":"`)
)

// roleAfter returns the role of an id that follows some JSON.
func roleAfter(before []byte) Role {
	switch {
	case bytes.HasSuffix(before, subjectField):
		return Subject
	case bytes.HasSuffix(before, actorField):
		return Actor
	case len(before) > 0 && before[len(before)-1] == ':':
		return Account
	}
	return Any
}

// A term is an id or a seat, hashed. Its top bits pick one of the index's sets, and the next 32 stand for it there.
type term uint64

const (
	setBits      = 6
	postingBytes = 6
	golden       = 0x9e3779b97f4a7c15 // spreads a number's bits upwards
)

// termOf hashes an id by its last characters, which are random.
func termOf(id []byte) term {
	return term((binary.LittleEndian.Uint64(id[ids.Len-16:])*golden ^ binary.LittleEndian.Uint64(id[ids.Len-8:])) * golden)
}

func termOfSeat(show string, seat int) term { return (termOf([]byte(show)) + term(seat+1)) * golden }

// A posting says that a page of a chapter names a term. From the top, it is the set, the term's 32 bits, the page, the role.
type posting uint64

func (t term) at(page int, role Role) posting {
	return posting(t>>(64-setBits-32))<<16 | posting(page)<<8 | posting(role)
}

func (p posting) set() string { return "postings/" + strconv.Itoa(int(p>>(8*postingBytes))) }

// pack spells the postings of one set.
func pack(postings []posting) string {
	packed := make([]byte, 0, postingBytes*len(postings))
	for _, p := range postings {
		packed = binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint32(packed, uint32(p>>16)), uint16(p))
	}
	return base64.RawStdEncoding.EncodeToString(packed)
}

// pagesIn returns, in order, the pages at which packed postings have a term in a role.
func (t term) pagesIn(packed string, role Role) (pages []int, _ error) {
	postings, err := base64.RawStdEncoding.DecodeString(packed)
	for p := range slices.Chunk(postings, postingBytes) {
		if len(p) == postingBytes && binary.BigEndian.Uint32(p) == uint32(t.at(0, Any)>>16) && (role == Any || Role(p[5]) == role) {
			pages = append(pages, int(p[4]))
		}
	}
	return slices.Compact(pages), err
}
