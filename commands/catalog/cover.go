package catalog

import (
	"context"
	"time"

	"storyhall/commands"
	"storyhall/commands/pictures"
	"storyhall/internal/album"
	"storyhall/internal/ids"
	"storyhall/internal/media"
	"storyhall/internal/picture"
)

const smallCoverSide = 480

// StoreCover makes a cover of an image, and returns its key. Nobody but staff can fetch it until it passes review.
func StoreCover(ctx context.Context, library *media.Library, now time.Time, image []byte) (key string, err error) {
	return storePicture(ctx, library, now, image, picture.Squares)
}

// shape is picture.Squares or picture.Wholes.
type shape func(ctx context.Context, file []byte, sides ...int) ([][]byte, error)

func storePicture(ctx context.Context, library *media.Library, now time.Time, image []byte, as shape) (key string, err error) {
	sizes, err := as(ctx, image, picture.FeedSide, smallCoverSide)
	if err != nil {
		return "", err
	}
	key = ids.New(now) + "/" + album.LargeCover
	for i, file := range []string{album.LargeCover, album.SmallCover} {
		if err := library.PutBytes(ctx, album.CoverFile(key, file), sizes[i]); err != nil {
			DiscardCover(ctx, library, key)
			return "", err
		}
	}
	return key, nil
}

// DiscardCover deletes a cover that nothing refers to.
func DiscardCover(ctx context.Context, library *media.Library, key string) {
	for _, file := range []string{album.LargeCover, album.SmallCover} {
		library.Discard(context.WithoutCancel(ctx), album.CoverFile(key, file))
	}
}

// CoverRoute prepares a command whose body is an image.
func CoverRoute[C, A any](library *media.Library, set func(tx *commands.Tx, c C, key string) (A, error)) func(*commands.Request, C) (commands.Decision[A], error) {
	return pictureRoute(library, picture.Squares, set)
}

// PosterRoute is CoverRoute for an image that keeps its own shape.
func PosterRoute[C, A any](library *media.Library, set func(tx *commands.Tx, c C, key string) (A, error)) func(*commands.Request, C) (commands.Decision[A], error) {
	return pictureRoute(library, picture.Wholes, set)
}

func pictureRoute[C, A any](library *media.Library, as shape, set func(tx *commands.Tx, c C, key string) (A, error)) func(*commands.Request, C) (commands.Decision[A], error) {
	return func(r *commands.Request, c C) (commands.Decision[A], error) {
		image, err := pictures.Read(r)
		if err != nil {
			return nil, err
		}
		key, err := storePicture(r.Context(), library, r.Writer.Now(), image, as)
		if err != nil {
			return nil, err
		}
		r.Abandoned = func() { DiscardCover(r.Context(), library, key) }
		return func(tx *commands.Tx) (A, error) { return set(tx, c, key) }, nil
	}
}

func setAlbumCover(tx *commands.Tx, c OneAlbum, key string) (Outcome, error) {
	return Edit(tx, EditAlbum{OneAlbum: c, Cover: &key})
}

func setTrackCover(tx *commands.Tx, c OneTrack, key string) (Outcome, error) {
	return EditTrack(tx, ChangeTrack{OneTrack: c, Cover: &key})
}

func removeAlbumCover(tx *commands.Tx, c OneAlbum) (Outcome, error) { return setAlbumCover(tx, c, "") }
func removeTrackCover(tx *commands.Tx, c OneTrack) (Outcome, error) { return setTrackCover(tx, c, "") }
