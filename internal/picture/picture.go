// Package picture turns an image that a user sent into JPEGs of our own, which hold its pixels and nothing else.
package picture

import (
	"bytes"
	"context"
	"image"
	_ "image/gif" // a format that we read
	"image/jpeg"
	_ "image/png" // a format that we read
	"net/http"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // a format that we read

	"storyhall/internal/problem"
)

// The limits of what is read.
const (
	MaxBytes  = 20 << 20
	maxPixels = 52_000_000 // a phone's 50-megapixel photo fits
)

// FeedSide is the least side, in pixels, that podcast apps take for a cover.
const FeedSide = 1400

// ErrUnreadable refuses what is not an image.
var ErrUnreadable = problem.New(http.StatusUnprocessableEntity, "unreadable_image", "That is not a whole JPEG, PNG, WebP or GIF image.")

// turns bounds the memory that decoded images take together.
var turns = make(chan struct{}, 2)

// Squares returns the middle of an image, upright, as a square JPEG for each side in pixels. Give the largest first.
func Squares(ctx context.Context, file []byte, sides ...int) ([][]byte, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(file))
	switch {
	case err != nil || config.Width < 1 || config.Height < 1:
		return nil, ErrUnreadable
	case len(file) > MaxBytes || int64(config.Width)*int64(config.Height) > maxPixels:
		return nil, problem.ErrTooLarge.Withf("An image has at most %d MiB and %d megapixels.", MaxBytes>>20, maxPixels/1_000_000)
	}
	select {
	case turns <- struct{}{}:
		defer func() { <-turns }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	source, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, ErrUnreadable
	}
	squares, turn := make([][]byte, len(sides)), orientation(file)
	for i, side := range sides {
		square := scaled(source, side)
		var out bytes.Buffer
		if err := jpeg.Encode(&out, upright(square, turn), &jpeg.Options{Quality: 85}); err != nil {
			return nil, err
		}
		squares[i], source = out.Bytes(), square
	}
	return squares, nil
}

// scaled lays the middle of an image on white, as JPEG has no transparency.
func scaled(source image.Image, side int) *image.RGBA {
	bounds := source.Bounds()
	short := min(bounds.Dx(), bounds.Dy())
	middle := image.Rect(0, 0, short, short).Add(bounds.Min).Add(image.Pt((bounds.Dx()-short)/2, (bounds.Dy()-short)/2))
	square := image.NewRGBA(image.Rect(0, 0, side, side))
	draw.Draw(square, square.Rect, image.White, image.Point{}, draw.Src)
	switch {
	case short == side:
		draw.Draw(square, square.Rect, source, middle.Min, draw.Over)
	case short < side: // a full kernel gains nothing when enlarging
		draw.ApproxBiLinear.Scale(square, square.Rect, source, middle, draw.Over, nil)
	default:
		draw.BiLinear.Scale(square, square.Rect, source, middle, draw.Over, nil)
	}
	return square
}
