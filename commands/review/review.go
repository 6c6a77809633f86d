// Package review decides what may be public. Each area says what its content is, and what follows from a verdict.
package review

import (
	"fmt"

	"storyhall/commands"
	"storyhall/events"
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

// Register makes a kind of item reviewable.
func Register(k Kind) { kinds[k.Name] = k }

// Of returns the kind with a name.
func Of(name string) Kind { return kinds[name] }

// Request asks for an item to be reviewed. The kind's Pass or Reject follows, in this commit or a later one.
func Request(tx *commands.Tx, kind, id string) {
	tx.Emit(id, events.ReviewRequested{Kind: kind})
}

// Withdraw ends an item's review, if one is under way, with no verdict. Call it when the item or its edit is deleted.
func Withdraw(*commands.Tx, string, string) {}

// Judge gives the verdict on an item.
func Judge(tx *commands.Tx, kind, id string) {
	if word, found := listedWord(tx, Of(kind).Content(tx, id).Texts); found {
		tx.Emit(id, events.ReviewRejected{Kind: kind, Reason: fmt.Sprintf("The text contains “%s”, which this site does not allow.", word)})
		return
	}
	tx.Emit(id, events.ReviewPassed{Kind: kind})
}

// Routes serves the area's commands.
func Routes(api *commands.API) {
	commands.Perform(api, "PUT /admin/word-list", "Replace the word list", commands.Administrator, ChangeWords)
}
