package imports

import (
	"bytes"
	"cmp"
	"context"
	"io"

	"storyhall/commands/catalog"
	"storyhall/events"
	"storyhall/internal/audio"
	"storyhall/internal/ids"
	"storyhall/internal/natural"
	"storyhall/internal/picture"
	"storyhall/internal/source"
	"storyhall/internal/transcript"
)

func (s *supply) store(part source.Part, file io.Reader) error {
	ctx, now := s.request.Context(), s.request.Writer.Now()
	switch part {
	case source.Cover:
		image, err := io.ReadAll(io.LimitReader(file, picture.MaxBytes+1))
		if err == nil {
			s.stored.Cover, err = catalog.StoreCover(ctx, s.Media, now, image)
		}
		return err
	case source.Transcript:
		text, err := io.ReadAll(io.LimitReader(file, 4<<20))
		cues, unreadable := transcript.Parse(text)
		if err = cmp.Or(err, unreadable); err != nil {
			return err
		}
		spooled, err := s.Media.Spool(bytes.NewReader(transcript.VTT(cues)), 8<<20)
		if err != nil {
			return err
		}
		defer spooled.Remove()
		s.stored.Transcript = ids.New(now) + "/transcript.vtt"
		return s.Media.Put(ctx, s.stored.Transcript, spooled)
	case source.Audio:
		spooled, err := s.Media.Spool(file, 4<<30)
		if err != nil {
			return err
		}
		defer spooled.Remove()
		info, err := audio.Probe(spooled, spooled.Size, s.lang)
		if err != nil {
			return err
		}
		s.tags = natural.File{Path: s.Track.Audio, Disc: info.Disc, Track: info.Track}
		s.stored.Title = source.Clip(cmp.Or(info.Title, source.Stem(source.Base(s.Track.Audio))), source.MaxTitle)
		s.stored.Audio = events.Audio{Key: ids.New(now) + "/audio" + info.Extension, Bytes: spooled.Size, DurationMS: info.Duration.Milliseconds()}
		return s.Media.Put(ctx, s.stored.Audio.Key, spooled)
	}
	return errForm
}

func (s *supply) discard() {
	ctx := context.WithoutCancel(s.request.Context())
	for _, key := range []string{s.stored.Audio.Key, s.stored.Transcript} {
		if key != "" {
			s.Media.Discard(ctx, key)
		}
	}
	if s.stored.Cover != "" {
		catalog.DiscardCover(ctx, s.Media, s.stored.Cover)
	}
}
