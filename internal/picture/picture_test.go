package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"storyhall/internal/problem"
)

// photo is black but for its top left quarter, and says where it was taken.
func photo(t *testing.T, orientation byte) []byte {
	pixels := image.NewGray(image.Rect(0, 0, 96, 64))
	draw.Draw(pixels, image.Rect(0, 0, 48, 32), image.White, image.Point{}, draw.Src)
	var file bytes.Buffer
	require.NoError(t, jpeg.Encode(&file, pixels, nil))
	exif := slices.Concat([]byte("Exif\x00\x00II*\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00"), []byte{orientation, 0, 0, 0}, []byte("GPS 30N 120E"))
	return slices.Concat([]byte{0xff, 0xd8, 0xff, 0xe1, 0, byte(len(exif) + 2)}, exif, file.Bytes()[2:])
}

func brightness(t *testing.T, file []byte, at image.Point) uint8 {
	pixels, err := jpeg.Decode(bytes.NewReader(file))
	require.NoError(t, err)
	return color.GrayModel.Convert(pixels.At(at.X, at.Y)).(color.Gray).Y
}

func TestAPhotoComesOutUprightAndWithoutItsMetadata(t *testing.T) {
	corners := []image.Point{{4, 4}, {27, 4}, {27, 27}, {4, 27}}
	for orientation, white := range map[byte]int{1: 0, 2: 1, 3: 2, 4: 3, 5: 0, 6: 1, 7: 2, 8: 3, 9: 0} {
		squares, err := Squares(t.Context(), photo(t, orientation), 100, 32)
		require.NoError(t, err)
		require.NotContains(t, string(squares[0]), "GPS")
		for i, corner := range corners {
			require.Equal(t, i == white, brightness(t, squares[1], corner) > 128, "orientation %d, corner %d", orientation, i)
		}
	}
}

func TestAWholePhotoKeepsItsShapeUpright(t *testing.T) {
	for orientation, white := range map[byte]int{1: 0, 2: 1, 3: 2, 4: 3, 5: 0, 6: 1, 7: 2, 8: 3} {
		sizes, err := Wholes(t.Context(), photo(t, orientation), 100, 40)
		require.NoError(t, err)
		for i, want := range []image.Point{{96, 64}, {48, 32}} {
			if orientation >= 5 {
				want.X, want.Y = want.Y, want.X
			}
			shape, err := jpeg.DecodeConfig(bytes.NewReader(sizes[i]))
			require.NoError(t, err)
			require.Equal(t, want, image.Pt(shape.Width, shape.Height))
			for n, corner := range []image.Point{{4, 4}, {want.X - 4, 4}, {want.X - 4, want.Y - 4}, {4, want.Y - 4}} {
				require.Equal(t, n == white, brightness(t, sizes[i], corner) > 128, "orientation %d, corner %d", orientation, n)
			}
		}
	}
}

func TestTransparencyTurnsWhite(t *testing.T) {
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, image.NewNRGBA(image.Rect(0, 0, 9, 9))))
	squares, err := Squares(t.Context(), file.Bytes(), 16)
	require.NoError(t, err)
	require.EqualValues(t, 255, brightness(t, squares[0], image.Pt(8, 8)))
}

func TestBrokenAndHugeImagesAreRefused(t *testing.T) {
	whole := photo(t, 6)
	for length := range len(whole) - 20 {
		_, err := Squares(t.Context(), whole[:length], 8)
		require.ErrorIs(t, err, ErrUnreadable, length)
	}
	_, err := Squares(t.Context(), []byte("GIF89a\xff\xff\xff\xff\x00\x00\x00"), 8)
	require.ErrorIs(t, err, problem.ErrTooLarge)
}
