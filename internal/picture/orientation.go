package picture

import (
	"bytes"
	"encoding/binary"
	"image"
)

const orientationTag = 0x0112

// orientation returns the EXIF orientation of a JPEG, from 1 to 8. Without one it is 1, upright.
func orientation(file []byte) int {
	rest, isJPEG := bytes.CutPrefix(file, []byte{0xff, 0xd8})
	for isJPEG && len(rest) >= 4 && rest[0] == 0xff && rest[1] != 0xda {
		end := 2 + int(binary.BigEndian.Uint16(rest[2:]))
		if end < 4 || end > len(rest) {
			break
		}
		if tiff, is := bytes.CutPrefix(rest[4:end], []byte("Exif\x00\x00")); is && rest[1] == 0xe1 && len(tiff) >= 8 {
			return tiffOrientation(tiff)
		}
		rest = rest[end:]
	}
	return 1
}

func tiffOrientation(tiff []byte) int {
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	start := int64(order.Uint32(tiff[4:]))
	if start+2 > int64(len(tiff)) {
		return 1
	}
	entries := tiff[start+2:]
	for n := order.Uint16(tiff[start:]); n > 0 && len(entries) >= 12; n, entries = n-1, entries[12:] {
		if value := order.Uint16(entries[8:]); order.Uint16(entries) == orientationTag && value >= 1 && value <= 8 {
			return int(value)
		}
	}
	return 1
}

// upright undoes an EXIF orientation.
func upright(pixels *image.RGBA, orientation int) *image.RGBA {
	if orientation == 1 {
		return pixels
	}
	right, bottom, size := pixels.Rect.Dx()-1, pixels.Rect.Dy()-1, pixels.Rect.Size()
	if orientation >= 5 { // on its side
		size.X, size.Y = size.Y, size.X
	}
	turned := image.NewRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		for x := range size.X {
			from := [...]image.Point{
				2: {right - x, y}, 3: {right - x, bottom - y}, 4: {x, bottom - y},
				5: {y, x}, 6: {y, bottom - x}, 7: {right - y, bottom - x}, 8: {right - y, x},
			}[orientation]
			turned.SetRGBA(x, y, pixels.RGBAAt(from.X, from.Y))
		}
	}
	return turned
}
