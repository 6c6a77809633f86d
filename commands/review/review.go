// Package review decides what may be public. Each area says what its content is, and what follows from a verdict.
package review

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/docket"
	"storyhall/internal/vault"
)

// Content is what there is to judge in one item.
type Content struct {
	Author string   // the user who submitted it
	Texts  []string // in the clear
	Images []string // keys in the media store
	Audio  []events.Audio
	// Transcripts are keys of WebVTT files in the media store.
	Transcripts []string
	// Album is the album that the item is, or is in, if any. A moderator can decide on all of an album at once.
	Album string
	// Moderated keeps an item of an Automatic kind from skipping the moderators, as the word list can't judge it.
	Moderated bool
}

// Kind is a kind of item that is reviewed, such as an album or a comment.
type Kind struct {
	Name string
	// Automatic lets an item pass on the automatic checks alone, as suits short texts. Otherwise it waits for a
	// moderator, unless its author is trusted or an administrator.
	Automatic bool
	// Content returns what there is to judge now. It has no author if the item is gone.
	Content func(tx *commands.Tx, id string) Content
	Pass    func(tx *commands.Tx, id string) error
	Reject  func(tx *commands.Tx, id, reason string) error
}

var kinds = map[string]Kind{}

// Docket holds the reviews that wait for a provider or a moderator.
var Docket = docket.NewTables(commands.Schema)

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, _ events.DocketChange) { Docket.Fold(s, e) })
	commands.Fold(func(s *commands.State, e *events.Event, _ events.AlbumDeleted) { Docket.DropAlbum(s, e.Subject) })
}

// Register makes a kind of item reviewable.
func Register(k Kind) { kinds[k.Name] = k }

// Of returns the kind with a name.
func Of(name string) Kind { return kinds[name] }

// Request asks for an item to be reviewed, in place of any review of it that is under way.
// The kind's Pass or Reject follows, in this commit or a later one.
func Request(tx *commands.Tx, kind, id string) {
	tx.Emit(id, events.ReviewRequested{Kind: kind})
}

// Withdraw ends an item's review, if one is under way, with no verdict. Call it when the item or its edit is deleted.
func Withdraw(tx *commands.Tx, kind, id string) {
	if open, found := Docket.Of(tx, kind, id); found {
		tx.Emit(id, events.ReviewWithdrawn{Case: open})
	}
}

// Judge gives the verdict on an item if it can be given at once, and otherwise opens a case.
func Judge(tx *commands.Tx, kind, id string) {
	Withdraw(tx, kind, id)
	content := Of(kind).Content(tx, id)
	if content.Author == "" {
		return
	}
	if word, found := Words(tx).Find(content.Texts...); found {
		reason := worded(content.Texts, "The text contains “%s”, which this site does not allow.", "内容含有本站不允许的词语“%s”。")
		reject(tx, id, content.Author, events.ReviewRejected{Kind: kind, Reason: fmt.Sprintf(reason, word)})
		return
	}
	exempt := Of(kind).Automatic && !content.Moderated || isTrusted(tx, content.Author)
	if exempt && !provided.Get(tx, events.Site) {
		tx.Emit(id, events.ReviewPassed{Kind: kind})
		return
	}
	evidence := vault.Seal(tx, content.Author, content.evidence())
	if evidence == "" {
		tx.Emit(id, events.ReviewRejected{Kind: kind, Reason: "Its author has closed their account."})
		return
	}
	tx.Emit(id, events.ReviewOpened{Case: tx.NewID(), Kind: kind, Author: content.Author, Album: content.Album, Exempt: exempt, Evidence: evidence})
}

// conclude ends a case: it passes if there is no reason against it. A verdict is about the evidence, so if the item
// has come to differ from that, it is reviewed anew instead. It reports whether the verdict stands.
func conclude(tx *commands.Tx, c docket.Case, reason string) bool {
	now, judged := Of(c.Kind).Content(tx, c.Item), c.Evidence.Open(tx)
	switch {
	case now.Author == "" || !same(now.evidence(), judged):
		Judge(tx, c.Kind, c.Item)
		return false
	case reason == "":
		tx.Emit(c.Item, events.ReviewPassed{Kind: c.Kind, Case: c.Case})
	default:
		reject(tx, c.Item, now.Author, events.ReviewRejected{Kind: c.Kind, Case: c.Case, Reason: reason})
	}
	return true
}

// reject seals the reason against a personal text, so that it is erased with that text.
func reject(tx *commands.Tx, item, author string, d events.ReviewRejected) {
	if Of(d.Kind).Automatic {
		d.Reason, d.Private = "", vault.Seal(tx, author, d.Reason)
	}
	tx.Emit(item, d)
}

func (c Content) evidence() events.Evidence {
	filled := func(all []string) (some []string) {
		for _, s := range all {
			if s != "" {
				some = append(some, strings.ToValidUTF8(s, "\ufffd")) // as it will be once it is stored
			}
		}
		return some
	}
	return events.Evidence{Texts: filled(c.Texts), Images: filled(c.Images), Audio: c.Audio, Transcripts: filled(c.Transcripts)}
}

func same(a, b events.Evidence) bool {
	return slices.Equal(a.Texts, b.Texts) && slices.Equal(a.Images, b.Images) && slices.Equal(a.Audio, b.Audio) &&
		slices.Equal(a.Transcripts, b.Transcripts)
}

// worded picks the language of a reason by that of the texts which it is about.
func worded(texts []string, english, chinese string) string {
	if strings.ContainsFunc(strings.Join(texts, ""), func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		return chinese
	}
	return english
}
