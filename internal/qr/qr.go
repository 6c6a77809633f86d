// Package qr reads a QR code from a camera's frame, for the browsers that can't do so themselves.
package qr

import (
	"bytes"
	"image/jpeg"

	"github.com/makiuchi-d/gozxing"
	"github.com/makiuchi-d/gozxing/qrcode"

	"storyhall/internal/picture"
	"storyhall/internal/problem"
)

// The limits of a frame.
const (
	MaxBytes = 256 << 10
	maxSide  = 1280
)

// turns bounds the processor time that frames take together.
var turns = make(chan struct{}, 4)

// Read returns the text of the QR code in a JPEG, or nothing if it shows none that can be read.
func Read(frame []byte) (string, error) {
	if config, err := jpeg.DecodeConfig(bytes.NewReader(frame)); err != nil || min(config.Width, config.Height) < 1 {
		return "", picture.ErrUnreadable.Withf("A frame must be a JPEG.")
	} else if len(frame) > MaxBytes || max(config.Width, config.Height) > maxSide {
		return "", problem.ErrTooLarge.Withf("A frame has at most %d KiB, and %d pixels on a side.", MaxBytes>>10, maxSide)
	}
	select {
	case turns <- struct{}{}:
		defer func() { <-turns }()
	default:
		return "", problem.ErrBusy // a newer frame is worth more than a wait
	}
	pixels, err := jpeg.Decode(bytes.NewReader(frame))
	if err != nil {
		return "", picture.ErrUnreadable.Withf("The frame is not a whole JPEG.")
	}
	source := gozxing.NewLuminanceSourceFromImage(pixels)
	for _, tones := range []gozxing.LuminanceSource{source, source.Invert()} { // a phone's dark mode may invert a ticket
		bitmap, err := gozxing.NewBinaryBitmap(gozxing.NewHybridBinarizer(tones))
		if err != nil {
			return "", err
		}
		hints := map[gozxing.DecodeHintType]any{gozxing.DecodeHintType_TRY_HARDER: true}
		if code, err := qrcode.NewQRCodeReader().Decode(bitmap, hints); err == nil {
			return code.GetText(), nil
		}
	}
	return "", nil
}
