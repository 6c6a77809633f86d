package geo

import "math"

// System names what coordinates are measured in. The empty one is WGS 84.
type System string

// GCJ02 is the system of Chinese maps, such as Amap and Tencent's, which is up to 700 m off WGS 84.
const GCJ02 System = "gcj02"

// The Krasovsky ellipsoid, on which GCJ-02 is defined.
const (
	krasovskyAxisM         = 6_378_245
	krasovskyEccentricity2 = 0.00669342162296594323
)

// WGS84 returns where a point that is measured in the system is, to about a centimetre.
func (s System) WGS84(given Point) Point {
	if s != GCJ02 || !given.shifted() {
		return given
	}
	p := given
	for range 4 { // the shift has no inverse, but it changes so slowly that each round gains two digits
		shift := p.shift()
		p = Point{given.Lat - shift.Lat, given.Lon - shift.Lon}
	}
	return Point{math.Round(p.Lat*1e7) / 1e7, math.Round(p.Lon*1e7) / 1e7}
}

// shifted reports whether a point is in the box around China, outside which GCJ-02 is WGS 84.
func (p Point) shifted() bool {
	return p.Lon >= 72.004 && p.Lon <= 137.8347 && p.Lat >= 0.8293 && p.Lat <= 55.8271
}

// shift returns what GCJ-02 adds to a point.
func (p Point) shift() Point {
	x, y := p.Lon-105, p.Lat-35
	wave := func(v float64) float64 { return math.Sin(math.Pi * v) }
	ripple := 20*wave(6*x) + 20*wave(2*x)
	northM := -100 + 2*x + 3*y + 0.2*y*y + 0.1*x*y + 0.2*math.Sqrt(math.Abs(x)) +
		(ripple+20*wave(y)+40*wave(y/3)+160*wave(y/12)+320*wave(y/30))*2/3
	eastM := 300 + x + 2*y + 0.1*x*x + 0.1*x*y + 0.1*math.Sqrt(math.Abs(x)) +
		(ripple+20*wave(x)+40*wave(x/3)+150*wave(x/12)+300*wave(x/30))*2/3

	sin, cos := math.Sincos(p.Lat * radian)
	w := 1 - krasovskyEccentricity2*sin*sin
	meridianM, parallelM := krasovskyAxisM*(1-krasovskyEccentricity2)/(w*math.Sqrt(w)), krasovskyAxisM/math.Sqrt(w)*cos
	return Point{northM / meridianM / radian, eastM / parallelM / radian}
}
