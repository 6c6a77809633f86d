package review

import (
	"slices"
	"strings"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/hanzi"
	"storyhall/internal/store"
)

var wordList = store.NewDocs[[]string](commands.Schema, "word-list") // folded, under events.Site

func init() {
	commands.Fold(func(s *commands.State, _ *events.Event, d events.WordListChanged) {
		folded := make([]string, len(d.Words))
		for i, word := range d.Words {
			folded[i] = hanzi.Fold(word)
		}
		wordList.Put(s, events.Site, folded)
	})
}

// WordList replaces the words that no public text may hold.
type WordList struct {
	Words []string `json:"words" maxItems:"20000"`
}

// ChangeWords decides WordList.
func ChangeWords(tx *commands.Tx, c WordList) error {
	var words []string
	for _, word := range c.Words {
		if word = strings.TrimSpace(word); hanzi.Fold(word) != "" {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	tx.Emit(events.Site, events.WordListChanged{Words: slices.Compact(words)})
	return nil
}

func listedWord(tx *commands.Tx, texts []string) (word string, found bool) {
	text := hanzi.Fold(strings.Join(texts, "\n"))
	for _, word := range wordList.Get(tx, events.Site) {
		if strings.Contains(text, word) {
			return word, true
		}
	}
	return "", false
}
