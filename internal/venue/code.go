package venue

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"storyhall/internal/vault"
)

// A claim's code is the millisecond in its order's id, which finds the order with no index, and then a keyed digest
// of the whole id, which proves it. So a claim stores nothing for its code.
const (
	timeLen   = 9 // after an id's first character, which is 0 until the year 2248
	digestLen = 7
)

// Code returns the code that redeems an order, as ABCD-EFGH-JKMN-PQRS.
func Code(keys vault.Keyring, order string) string {
	c := strings.ToUpper(order[1:1+timeLen] + keys.Signer("voucher code").Digest(order)[:digestLen])
	return c[:4] + "-" + c[4:8] + "-" + c[8:12] + "-" + c[12:]
}

// TypedCode is a code as somebody typed it, without what makes no difference.
type TypedCode string

// Ids have no i, l or o, so whoever types one meant a digit.
var misread = strings.NewReplacer("i", "1", "l", "1", "o", "0")

// ReadCode reads a code in any case, width and grouping.
func ReadCode(typed string) TypedCode {
	return TypedCode(misread.Replace(strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(typed))))
}

// OrderPrefix returns how the id of the code's order starts, unless the code has the wrong length.
func (c TypedCode) OrderPrefix() (prefix string, whole bool) {
	if len(c) != timeLen+digestLen {
		return "", false
	}
	return "0" + string(c[:timeLen]), true
}

// Opens reports whether this is the code of an order.
func (c TypedCode) Opens(keys vault.Keyring, order string) bool {
	return c == ReadCode(Code(keys, order))
}
