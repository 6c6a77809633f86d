package catalog

import (
	"context"
	"crypto/sha256"
	"io"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"storyhall/commands"
	"storyhall/commands/review"
	"storyhall/internal/ids"
	"storyhall/internal/problem"
	"storyhall/internal/transcript"
	"storyhall/internal/wordlist"
)

// ErrListedWord refuses a transcript, which is too long for the writer to check against the word list.
var ErrListedWord = problem.New(http.StatusUnprocessableEntity, "listed_word", "The transcript has a word that this site does not allow.")

var transcriptBody = commands.Takes("text/*", &huma.Schema{Type: huma.TypeString, Description: "SRT or WebVTT, up to 5 MiB"})

// ReadTranscript returns a file of SRT or WebVTT as it is to be stored, unless it has a listed word.
func ReadTranscript(from io.Reader, words *wordlist.List) (vtt []byte, err error) {
	file, err := io.ReadAll(io.LimitReader(from, transcript.MaxBytes+1))
	if err != nil {
		return nil, problem.ErrInvalid.Withf("The file did not arrive whole.")
	} else if len(file) > transcript.MaxBytes {
		return nil, problem.ErrTooLarge.Withf("A transcript has at most %d MiB.", transcript.MaxBytes>>20)
	}
	cues, err := transcript.Parse(file)
	if err != nil {
		return nil, err
	}
	vtt = transcript.VTT(cues)
	if word, found := words.Find(transcript.Words(vtt)); found {
		return nil, ErrListedWord.Withf("The transcript contains “%s”, which this site does not allow.", word)
	}
	return vtt, nil
}

func (u Uploads) setTranscript(r *commands.Request, c OneTrack) (commands.Decision[Outcome], error) {
	var words *wordlist.List
	if err := r.Read(func(tx *commands.Tx) error { words = review.Words(tx); return nil }); err != nil {
		return nil, err
	}
	vtt, err := ReadTranscript(r.HTTP.Body, words)
	if err != nil {
		return nil, err
	}
	key, err := StoreTranscript(r.Context(), u.Media, r.Writer.Now(), vtt)
	hash := sha256.Sum256(vtt)
	r.Content, r.Abandoned = ids.Digest(hash[:]), func() { u.Media.Discard(context.WithoutCancel(r.Context()), key) }
	return func(tx *commands.Tx) (Outcome, error) {
		return EditTrack(tx, ChangeTrack{OneTrack: c, Transcript: &key})
	}, err
}

func removeTranscript(tx *commands.Tx, c OneTrack) (Outcome, error) {
	return EditTrack(tx, ChangeTrack{OneTrack: c, Transcript: new("")})
}
