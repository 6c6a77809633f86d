package hanzi

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// LongestSyllable is how many letters a syllable of pinyin has at most.
const LongestSyllable = len("zhuang")

//go:embed readings.txt
var readingsTable string

type dictionary struct {
	syllables []string // sorted
	common    [lastCommon - firstCommon + 1][]string
	rare      map[rune][]string
}

var pinyin = sync.OnceValue(func() *dictionary {
	d := &dictionary{rare: map[rune][]string{}}
	for syllable, characters := range rows(readingsTable) {
		d.syllables = append(d.syllables, syllable)
		for _, r := range characters {
			d.add(r, syllable)
		}
	}
	for variant, plain := range simplified() {
		for _, syllable := range d.of(plain) {
			d.add(variant, syllable)
		}
	}
	return d
})

func (d *dictionary) add(r rune, syllable string) {
	if known := d.of(r); slices.Contains(known, syllable) {
		return
	} else if r >= firstCommon && r <= lastCommon {
		d.common[r-firstCommon] = append(known, syllable)
	} else {
		d.rare[r] = append(known, syllable)
	}
}

func (d *dictionary) of(r rune) []string {
	if r >= firstCommon && r <= lastCommon {
		return d.common[r-firstCommon]
	}
	return d.rare[r]
}

// Readings returns every common reading of a character in pinyin, without tones and with ü as both v and u.
// Ask before folding: 乾 is also read qian, but 干 is not.
func Readings(r rune) []string { return pinyin().of(r) }

// Syllables returns the syllables of pinyin that start with prefix, in the order of the alphabet.
func Syllables(prefix string) []string {
	all := pinyin().syllables
	from, _ := slices.BinarySearch(all, prefix)
	to := from
	for to < len(all) && strings.HasPrefix(all[to], prefix) {
		to++
	}
	return all[from:to:to]
}

// IsSyllable reports whether letters are one syllable of pinyin.
func IsSyllable(letters string) bool {
	_, found := slices.BinarySearch(pinyin().syllables, letters)
	return found
}
