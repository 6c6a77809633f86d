package review

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"unicode/utf8"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/hot"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/wordlist"
)

const (
	maxWordRunes     = 100
	maxWordListBytes = 400 << 10 // it is one event
)

var (
	// Both are under events.Site.
	listedWords = store.NewDocs[events.WordListChanged](commands.Schema, "word-list")
	listDigest  = store.NewDocs[string](commands.Schema, "word-list-digest")

	builtLists = hot.New[string, *wordlist.List](hot.Bounds{Most: 8}) // by digest
)

func init() {
	commands.Fold(func(s *commands.State, _ *events.Event, d events.WordListChanged) {
		digest := sha256.Sum256([]byte(strings.Join(d.Words, "\n")))
		listedWords.Put(s, events.Site, d)
		listDigest.Put(s, events.Site, hex.EncodeToString(digest[:]))
	})
}

// Words returns the word list. It may be used outside the writer, for a long text.
func Words(tx *commands.Tx) *wordlist.List {
	digest, set := listDigest.Find(tx, events.Site)
	if !set {
		return new(wordlist.List)
	}
	list, built := builtLists.GetIfPresent(digest)
	if !built {
		listed, found := listedWords.Find(tx, events.Site)
		if list = wordlist.New(listed.Words); found { // or the store has failed, and so will the command
			builtLists.Set(digest, list)
		}
	}
	return list
}

// WordList replaces the words that no public text may hold.
type WordList struct {
	Words []string `json:"words" maxItems:"20000" doc:"Each of up to 100 characters, and 400 KiB in all"`
}

// ChangeWords decides WordList.
func ChangeWords(tx *commands.Tx, c WordList) error {
	var words []string
	size := 0
	for i, word := range c.Words {
		if word = strings.Join(strings.Fields(strings.TrimPrefix(word, "\ufeff")), " "); word != "" {
			words = append(words, word)
		}
		if utf8.RuneCountInString(word) > maxWordRunes {
			return problem.ErrInvalid.Withf("Entry %d has more than %d characters. Give each word on its own.", i+1, maxWordRunes)
		}
		if size += len(word) + len(`"",`); size > maxWordListBytes {
			return problem.ErrTooLarge.Withf("The word list may have %d KiB.", maxWordListBytes>>10)
		}
	}
	slices.Sort(words)
	tx.Emit(events.Site, events.WordListChanged{Words: slices.Compact(words)})
	return nil
}
