// Package picture turns an image that a user sent into JPEGs of our own, which hold its pixels and nothing else.
package picture

import (
	"bytes"
	"context"
	"image"
	_ "image/gif" // a format that we read
	"image/jpeg"
	_ "image/png" // a format that we read
	"math"
	"net/http"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // a format that we read

	"storyhall/internal/problem"
)

// The limits of what is read.
const (
	MaxBytes  = 20 << 20
	maxPixels = 52_000_000 // a phone's 50-megapixel photo fits
	maxSide   = 30_000
)

// FeedSide is the least side, in pixels, that podcast apps take for a cover.
const FeedSide = 1400

// ErrUnreadable refuses what is not an image.
var ErrUnreadable = problem.New(http.StatusUnprocessableEntity, "unreadable_image", "That is not a whole JPEG, PNG, WebP or GIF image.")

// turns bounds the memory that decoded images take together.
var turns = make(chan struct{}, 2)

// Squares returns the middle of an image, upright, as a square JPEG for each side in pixels. Give the largest first.
func Squares(ctx context.Context, file []byte, sides ...int) ([][]byte, error) {
	return convert(ctx, file, scaled, sides)
}

// Wholes is Squares for all of an image, with no more pixels than each square would have.
func Wholes(ctx context.Context, file []byte, sides ...int) ([][]byte, error) {
	return convert(ctx, file, shrunk, sides)
}

func convert(ctx context.Context, file []byte, scale func(image.Image, int) *image.RGBA, sides []int) ([][]byte, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(file))
	switch {
	case err != nil || config.Width < 1 || config.Height < 1:
		return nil, ErrUnreadable
	case len(file) > MaxBytes || int64(config.Width)*int64(config.Height) > maxPixels || max(config.Width, config.Height) > maxSide:
		return nil, problem.ErrTooLarge.Withf("An image has at most %d MiB, %d megapixels and %d pixels a side.", MaxBytes>>20, maxPixels/1_000_000, maxSide)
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
	files, turn := make([][]byte, len(sides)), orientation(file)
	for i, side := range sides {
		pixels := scale(source, side)
		var out bytes.Buffer
		if err := jpeg.Encode(&out, upright(pixels, turn), &jpeg.Options{Quality: 85}); err != nil {
			return nil, err
		}
		files[i], source = out.Bytes(), pixels
	}
	return files, nil
}

// scaled returns the middle of an image as a square.
func scaled(source image.Image, side int) *image.RGBA {
	bounds := source.Bounds()
	short := min(bounds.Dx(), bounds.Dy())
	middle := image.Rect(0, 0, short, short).Add(bounds.Min).Add(image.Pt((bounds.Dx()-short)/2, (bounds.Dy()-short)/2))
	return onWhite(source, middle, side, side)
}

// shrunk returns an image in its own shape, with no more pixels than a square of that side.
func shrunk(source image.Image, side int) *image.RGBA {
	width, height := float64(source.Bounds().Dx()), float64(source.Bounds().Dy())
	scale := min(1, float64(side)/math.Sqrt(width*height))
	return onWhite(source, source.Bounds(), max(1, int(width*scale)), max(1, int(height*scale)))
}

// onWhite scales a part of an image onto white, as JPEG has no transparency.
func onWhite(source image.Image, part image.Rectangle, width, height int) *image.RGBA {
	out := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(out, out.Rect, image.White, image.Point{}, draw.Src)
	switch {
	case part.Size() == out.Rect.Size():
		draw.Draw(out, out.Rect, source, part.Min, draw.Over)
	case part.Dx() < width: // a full kernel gains nothing when enlarging
		draw.ApproxBiLinear.Scale(out, out.Rect, source, part, draw.Over, nil)
	default:
		draw.BiLinear.Scale(out, out.Rect, source, part, draw.Over, nil)
	}
	return out
}
