package demo

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"math/rand/v2"
)

type rgb [3]float64

func (a rgb) towards(b rgb, share float64) rgb {
	share = min(max(share, 0), 1)
	return rgb{a[0] + (b[0]-a[0])*share, a[1] + (b[1]-a[1])*share, a[2] + (b[2]-a[2])*share}
}

// Each palette is the top of the sky, the horizon, the sun and the nearest hill.
var palettes = [][4]rgb{
	{{38, 52, 84}, {132, 160, 178}, {236, 240, 232}, {16, 24, 40}},
	{{236, 222, 190}, {246, 238, 218}, {196, 62, 36}, {46, 74, 60}},
	{{86, 158, 170}, {250, 228, 170}, {255, 250, 232}, {50, 84, 44}},
	{{18, 26, 62}, {72, 92, 148}, {252, 240, 196}, {8, 12, 30}},
	{{58, 24, 72}, {232, 112, 82}, {255, 214, 128}, {34, 14, 44}},
	{{10, 38, 42}, {70, 130, 118}, {216, 240, 206}, {4, 18, 22}},
	{{226, 140, 164}, {254, 224, 196}, {255, 252, 240}, {84, 44, 100}},
	{{128, 24, 36}, {232, 132, 104}, {255, 226, 176}, {52, 10, 22}},
	{{164, 196, 214}, {248, 236, 220}, {246, 196, 120}, {62, 96, 84}},
	{{222, 124, 40}, {252, 216, 128}, {255, 248, 220}, {88, 36, 20}},
	{{44, 46, 54}, {156, 148, 132}, {244, 206, 112}, {18, 18, 22}},
	{{92, 16, 14}, {226, 96, 40}, {255, 208, 96}, {30, 8, 8}},
}

// landscape returns a square JPEG of hills that fade into the distance, under a sun or a moon.
func landscape(seed int) []byte {
	const size, hills = 600, 5
	random, palette := rand.New(rand.NewPCG(uint64(seed), 1)), palettes[seed%len(palettes)]
	sunX, sunY, sunRadius := size*(0.2+0.6*random.Float64()), size*(0.22+0.2*random.Float64()), size*(0.08+0.09*random.Float64())
	var ridges [hills][size]float64
	for h := range ridges {
		waves, phase := 3+4*random.Float64(), 100*random.Float64()
		for x := range size {
			t := waves*float64(x)/size + phase
			ridges[h][x] = size * (0.5 + 0.1*float64(h) + 0.06*math.Sin(t) + 0.03*math.Sin(2.3*t) + 0.008*math.Sin(6.1*t))
		}
	}

	picture := image.NewRGBA(image.Rect(0, 0, size, size))
	for y := range size {
		for x := range size {
			fromSun := math.Hypot(float64(x)-sunX, float64(y)-sunY) - sunRadius
			c := palette[0].towards(palette[1], float64(y)/(0.6*size)).towards(palette[2], 0.3-fromSun/(1.2*size)).towards(palette[2], -fromSun)
			for h := range ridges {
				depth := float64(y) - ridges[h][x]
				c = c.towards(palette[1].towards(palette[3], float64(h+1)/hills-depth/(1.5*size)), depth)
			}
			picture.SetRGBA(x, y, color.RGBA{uint8(c[0]), uint8(c[1]), uint8(c[2]), 255})
		}
	}
	var file bytes.Buffer
	_ = jpeg.Encode(&file, picture, &jpeg.Options{Quality: 92}) // writing to a buffer can't fail
	return file.Bytes()
}
