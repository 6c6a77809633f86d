// Package natural puts files in the order that a person would: 2 before 10, and 第二章 before 第十章.
package natural

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// File is an audio file, with the numbers in its tags if they are known.
type File struct {
	Path  string `json:"path" maxLength:"1000"`
	Disc  int    `json:"disc,omitempty" minimum:"0"`
	Track int    `json:"track,omitempty" minimum:"0"`
}

// Order returns the files' indexes in playing order: by their tags if every file has a number and no two have the
// same, and otherwise by their whole paths.
func Order(files []File) []int {
	order, keys, tags := make([]int, len(files)), make([]string, len(files)), map[[2]int]bool{}
	withDisc := 0
	for i, f := range files {
		order[i], keys[i] = i, Key(f.Path)
		if f.Track > 0 {
			tags[[2]int{f.Disc, f.Track}] = true
		}
		withDisc += min(f.Disc, 1)
	}
	tagged := len(tags) == len(files) && (withDisc == 0 || withDisc == len(files))
	slices.SortStableFunc(order, func(i, j int) int {
		a, b := files[i], files[j]
		if tagged {
			return cmp.Or(cmp.Compare(a.Disc, b.Disc), cmp.Compare(a.Track, b.Track))
		}
		return cmp.Or(strings.Compare(keys[i], keys[j]), strings.Compare(a.Path, b.Path))
	})
	return order
}

// Marks in a key, which sort before any letter.
const (
	folderMark = '\x01'
	numberMark = '\x02'
	partMark   = '\x03'
)

// parts are the first, middle and last part of a work, in order.
var parts = []rune("上中下")

// Key returns a string that sorts as the path should. Case, width, spaces, punctuation and the extension don't count.
func Key(name string) string {
	if ext := path.Ext(name); strings.ContainsFunc(ext, unicode.IsLetter) && len(ext) <= len(".flac") && !strings.Contains(ext, " ") {
		name = strings.TrimSuffix(name, ext)
	}
	var key strings.Builder
	for rest := []rune(norm.NFKC.String(name)); len(rest) > 0; {
		digits, length := number(rest)
		switch r := rest[0]; {
		case length > 0:
			digits = strings.TrimLeft(digits, "0")
			key.WriteString(string([]rune{numberMark, rune(len(digits))}) + digits)
		case r == '/' || r == '\\':
			key.WriteRune(folderMark)
		case slices.Contains(parts, r):
			key.WriteString(string([]rune{partMark, rune(slices.Index(parts, r))}))
		case unicode.IsLetter(r):
			key.WriteRune(unicode.ToLower(r))
		}
		rest = rest[max(length, 1):]
	}
	return key.String()
}

var numerals = map[rune]int{
	'零': 0, '〇': 0, '一': 1, '二': 2, '两': 2, '兩': 2, '三': 3, '四': 4, '五': 5, '六': 6, '七': 7, '八': 8, '九': 9,
	'壹': 1, '贰': 2, '貳': 2, '叁': 3, '參': 3, '肆': 4, '伍': 5, '陆': 6, '陸': 6, '柒': 7, '捌': 8, '玖': 9,
	'十': 10, '拾': 10, '廿': 20, '卅': 30, '百': 100, '佰': 100, '千': 1000, '仟': 1000, '万': 10000, '萬': 10000,
}

// number reads the number that text starts with, and returns its digits and how many runes it took.
func number(text []rune) (digits string, length int) {
	for length < len(text) && '0' <= text[length] && text[length] <= '9' {
		length++
	}
	if length > 0 {
		return string(text[:length]), length
	}
	const longest = 12 // so that it can't overflow
	total, pending := 0, 0
	for ; length < min(len(text), longest); length++ {
		value, ok := numerals[text[length]]
		if !ok {
			break
		}
		switch {
		case value < 10: // also digit by digit, as in 一〇二
			pending = pending*10 + value
		case value == 10000 && total < value:
			total, pending = max(total+pending, 1)*value, 0
		default:
			total, pending = total+max(pending, 1)*value, 0
		}
	}
	return strconv.Itoa(total + pending), length
}
