package qr_test

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"testing"

	"github.com/skip2/go-qrcode"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"

	"storyhall/internal/picture"
	"storyhall/internal/problem"
	"storyhall/internal/qr"
)

const code = "06hd0123456789abcdefghjkmnt0-0123456789abcdefghjkmnpqrs"

// frame shows a code, or nothing, turned by an angle against a grey wall.
func frame(t testing.TB, width int, ink, paper uint8, angle float64) []byte {
	made, err := qrcode.New(code, qrcode.Medium)
	require.NoError(t, err)
	made.ForegroundColor, made.BackgroundColor = color.Gray{ink}, color.Gray{paper}
	wall, ticket := image.NewRGBA(image.Rect(0, 0, width, 480)), made.Image(240)
	draw.Draw(wall, wall.Rect, image.NewUniform(color.Gray{120}), image.Point{}, draw.Src)
	sin, cos := math.Sincos(angle)
	draw.BiLinear.Transform(wall, f64.Aff3{cos, -sin, 250, sin, cos, 60}, ticket, ticket.Bounds(), draw.Over, nil)
	var out bytes.Buffer
	require.NoError(t, jpeg.Encode(&out, wall, &jpeg.Options{Quality: 60}))
	return out.Bytes()
}

func TestRead(t *testing.T) {
	for name, c := range map[string]struct {
		frame []byte
		want  string
	}{
		"straight":       {frame(t, 640, 0, 255, 0), code},
		"turned and dim": {frame(t, 640, 60, 170, 0.5), code},
		"inverted":       {frame(t, 640, 230, 20, 0.1), code},
		"blank":          {frame(t, 640, 200, 200, 0), ""},
	} {
		got, err := qr.Read(c.frame)
		require.NoError(t, err, name)
		require.Equal(t, c.want, got, name)
	}
	_, err := qr.Read([]byte("GIF89a"))
	require.ErrorIs(t, err, picture.ErrUnreadable)
	_, err = qr.Read(frame(t, 1300, 0, 255, 0))
	require.ErrorIs(t, err, problem.ErrTooLarge)
}
