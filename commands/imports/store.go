package imports

import (
	"context"
	"io"

	"storyhall/commands/catalog"
	"storyhall/internal/natural"
	"storyhall/internal/picture"
	"storyhall/internal/source"
)

func (s *supply) store(part source.Part, file io.Reader) error {
	ctx, now := s.request.Context(), s.request.Writer.Now()
	switch {
	case part == source.Cover:
		image, err := io.ReadAll(io.LimitReader(file, picture.MaxBytes+1))
		if err == nil {
			s.cover, err = catalog.StoreCover(ctx, s.Media, now, image)
		}
		return err
	case part == source.Transcript && s.Track != nil:
		vtt, err := catalog.ReadTranscript(file, s.words)
		if err == nil {
			s.transcript, err = catalog.StoreTranscript(ctx, s.Media, now, vtt)
		}
		return err
	case part == source.Audio:
		spooled, err := s.Media.Spool(file, catalog.MaxAudioBytes)
		if err != nil {
			return err
		}
		defer spooled.Remove()
		track, info, err := catalog.StoreAudio(ctx, s.Media, now, catalog.Recording{File: spooled, Name: source.Base(s.Track.Audio), Album: s.Album, Lang: s.lang})
		s.recorded, s.tags = track, natural.File{Path: s.Track.Audio, Disc: info.Disc, Track: info.Track}
		return err
	}
	return errForm
}

// discard deletes what was stored, but for an embedded cover, which other tracks may share.
func (s *supply) discard() {
	ctx := context.WithoutCancel(s.request.Context())
	for _, key := range []string{s.recorded.Audio.Key, s.transcript} {
		if key != "" {
			s.Media.Discard(ctx, key)
		}
	}
	if s.cover != "" {
		catalog.DiscardCover(ctx, s.Media, s.cover)
	}
}
