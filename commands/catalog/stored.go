package catalog

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"io"
	"path"
	"strconv"
	"strings"
	"time"

	"storyhall/events"
	"storyhall/internal/audio"
	"storyhall/internal/hot"
	"storyhall/internal/ids"
	"storyhall/internal/media"
	"storyhall/internal/problem"
	"storyhall/internal/transcript"
)

// MaxAudioBytes is the size of the largest track.
const MaxAudioBytes = 4 << 30

const maxTitleRunes = 300

// Recording is a file that is about to become a track.
type Recording struct {
	File        *media.Spooled
	Name        string // as its owner has it; it gives the title where no tag does
	Album, Lang string // the album's id and language
}

// StoreAudio reads a recording and puts it in the store. It returns a track for AddTrack, with its audio, title,
// chapters and embedded cover, and all that the file says. If no track is made of it, discard its Audio.Key.
func StoreAudio(ctx context.Context, library *media.Library, now time.Time, r Recording) (events.TrackAdded, audio.Info, error) {
	info, err := audio.Probe(r.File, r.File.Size, r.Lang)
	if err != nil {
		return events.TrackAdded{}, info, err
	}
	name := path.Base("/" + strings.ToValidUTF8(strings.ReplaceAll(r.Name, `\`, "/"), ""))
	track := events.TrackAdded{
		Album: r.Album,
		Title: shortened(cmp.Or(info.Title, strings.Trim(strings.TrimSuffix(name, path.Ext(name)), " /"), "Untitled")),
		Audio: events.Audio{Key: ids.New(now) + "/audio" + info.Extension, Bytes: r.File.Size, DurationMS: info.Duration.Milliseconds()},
	}
	for i, chapter := range info.Chapters {
		title := shortened(cmp.Or(chapter.Title, strconv.Itoa(i+1)))
		track.Chapters = append(track.Chapters, events.Chapter{StartMS: chapter.Start.Milliseconds(), Title: title})
	}
	if track.Cover, err = embeddedCover(ctx, library, now, r.Album, info.Cover); err == nil {
		err = library.Put(ctx, track.Audio.Key, r.File)
	}
	return track, info, err
}

func shortened(title string) string {
	runes := []rune(title)
	return string(runes[:min(len(runes), maxTitleRunes)])
}

type embeddedImage struct {
	album string
	hash  [sha256.Size]byte
}

// embeddedCovers lets the tracks of an album share a cover, since they mostly all embed the same one. It forgets a
// cover long before the sweep of unused files could take it.
var embeddedCovers = hot.New[embeddedImage, string](hot.Bounds{Most: 1000, Life: 24 * time.Hour})

// embeddedCover stores a file's picture. One that is no image we take is left out, as the audio is what was sent.
func embeddedCover(ctx context.Context, library *media.Library, now time.Time, album string, image []byte) (string, error) {
	if image == nil {
		return "", nil
	}
	return embeddedCovers.Get(embeddedImage{album, sha256.Sum256(image)}, func() (string, error) {
		key, err := StoreCover(ctx, library, now, image)
		if refusal := problem.From(err); refusal != nil && refusal.Status < problem.ErrInternal.Status {
			return "", nil
		}
		return key, err
	})
}

// StoreTranscript stores a file that transcript.VTT wrote, and returns its key.
func StoreTranscript(ctx context.Context, library *media.Library, now time.Time, vtt []byte) (key string, err error) {
	key = ids.New(now) + "/transcript.vtt"
	_, err = storeFile(ctx, library, key, bytes.NewReader(vtt), transcript.MaxStoredBytes)
	return key, err
}

func storeFile(ctx context.Context, library *media.Library, key string, content io.Reader, limit int64) (size int64, err error) {
	file, err := library.Spool(content, limit)
	if err != nil {
		return 0, err
	}
	defer file.Remove()
	return file.Size, library.Put(ctx, key, file)
}
