// Package ids makes the ids of entities.
package ids

import (
	"crypto/rand"
	"encoding/base32"
	"encoding/binary"
	"time"
)

// Len is the length of every id. It fits a WeChat Pay order number.
const Len = 26

// The alphabet sorts as the bytes do, and has one case because search engines' filters ignore case.
var encoding = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz").WithPadding(base32.NoPadding)

// New returns an id that sorts by the millisecond of now and has 80 random bits.
func New(now time.Time) string {
	var id [16]byte
	binary.BigEndian.PutUint64(id[:], uint64(now.UnixMilli())<<16)
	rand.Read(id[6:])
	return encoding.EncodeToString(id[:])
}

// Before returns what sorts after the ids of every millisecond before t, and before all others.
func Before(t time.Time) string {
	var id [16]byte
	binary.BigEndian.PutUint64(id[:], uint64(max(0, t.UnixMilli()))<<16)
	return encoding.EncodeToString(id[:])[:Len-1]
}

// Digest spells the first 128 bits of a hash like an id.
func Digest(hash []byte) string {
	return encoding.EncodeToString(hash[:16])
}
