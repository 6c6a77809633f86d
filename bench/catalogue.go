package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

var samples = flag.String("samples", os.Getenv("STORYHALL_SAMPLES"), "a folder of catalogues in JSON Lines, or one that has them in catalog/")

// entry is an album of a catalogue.
type entry struct{ Title, Author, Intro string }

// sampleCatalogues returns the entries of each file in the folder of samples, if there is one.
func sampleCatalogues() (files [][]entry) {
	if *samples == "" {
		return nil
	}
	for _, pattern := range []string{"*.jsonl", "catalog/*.jsonl"} {
		for _, name := range must(filepath.Glob(filepath.Join(*samples, pattern))) {
			var entries []entry
			for lines := json.NewDecoder(bytes.NewReader(must(os.ReadFile(name)))); lines.More(); {
				var e entry
				check(lines.Decode(&e))
				entries = append(entries, e)
			}
			files = append(files, entries)
		}
	}
	if files == nil {
		panic("there is no .jsonl file in " + *samples)
	}
	return files
}

// grownCatalogue returns count entries. Each joins the start of one sample's title to the end of another's from the
// same file. Without samples, it makes them up.
func grownCatalogue(count int) []entry {
	random, files := rand.New(rand.NewPCG(1, 1)), sampleCatalogues()
	if files == nil {
		return inventedCatalogue(random, count)
	}
	var grown []entry
	for round := 0; len(grown) < count; round++ {
		for _, file := range files {
			for _, e := range file {
				if round > 0 {
					e.Title = spliced(e.Title, file[random.IntN(len(file))].Title)
				}
				grown = append(grown, e)
			}
		}
	}
	random.Shuffle(len(grown), func(i, j int) { grown[i], grown[j] = grown[j], grown[i] })
	return grown[:count]
}

func spliced(first, second string) string {
	separator := " "
	if chinese.MatchString(first) {
		separator = ""
	}
	a, b := strings.Split(first, separator), strings.Split(second, separator)
	return strings.Join(append(a[:(len(a)+1)/2], b[len(b)/2:]...), separator)
}

// inventedCatalogue draws words by Zipf's law: two albums in three in Chinese, the others in Latin letters.
func inventedCatalogue(random *rand.Rand, count int) []entry {
	const vocabulary = 50_000
	var chineseWords, latinWords [vocabulary]string
	character, rank := rand.NewZipf(random, 1.01, 20, 3500), rand.NewZipf(random, 1.05, 3, vocabulary-1)
	for i := range vocabulary {
		for range 1 + min(i/20, 1) + random.IntN(5)/4 {
			chineseWords[i] += string(rune('一' + character.Uint64()*1301%20_000))
		}
		for range 1 + min(i/20, 1) + random.IntN(3) {
			latinWords[i] += string("ttnnssrrhldcmfpgwb"[random.IntN(18)]) + string("eeaaoiu"[random.IntN(7)]) + []string{"", "", "n", "r", "st"}[random.IntN(5)]
		}
	}
	entries := make([]entry, count)
	for i := range entries {
		words, separator, introWords := &chineseWords, "", 12
		if i%3 == 0 {
			words, separator, introWords = &latinWords, " ", 100
		}
		phrase := func(length int) string {
			chosen := make([]string, length)
			for j := range chosen {
				chosen[j] = words[rank.Uint64()]
			}
			return strings.Join(chosen, separator)
		}
		entries[i] = entry{phrase(2 + random.IntN(7)), phrase(2), phrase(random.IntN(2 * introWords))}
	}
	return entries
}
