package podcast

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"sync"

	"storyhall/internal/picture"
)

// Artwork returns the JPEG that stands in for a missing cover, as directories refuse a feed without one.
var Artwork = sync.OnceValue(func() []byte {
	const side, ring = picture.FeedSide, 126
	art := image.NewRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			glow := float64(x+y) / (2 * side)
			line := 30 * max(0, 1-math.Abs(math.Mod(math.Hypot(float64(side-x), float64(side-y)), ring)-ring/2)/4)
			art.SetRGBA(x, y, color.RGBA{R: uint8(124 + 72*glow + line), G: uint8(36 + 49*glow + line), B: uint8(22 + 21*glow + line), A: 255})
		}
	}
	var file bytes.Buffer
	_ = jpeg.Encode(&file, art, nil) // writing to a buffer can't fail
	return file.Bytes()
})
