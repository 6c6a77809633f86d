// Package geo is places on the Earth: their coordinates, the distances between them, and an index of the nearest.
package geo

import (
	"math"
	"strconv"
	"strings"

	"storyhall/internal/problem"
)

// earthRadiusM is the mean radius. Distances on this sphere are within 0.6% of those on the ellipsoid.
const earthRadiusM = 6_371_008.8

const radian = math.Pi / 180

// Point is a place, in degrees of WGS 84.
type Point struct {
	Lat float64 `json:"lat" minimum:"-90" maximum:"90"`
	Lon float64 `json:"lon" minimum:"-180" maximum:"180"`
}

// Valid reports whether there is such a place.
func (p Point) Valid() bool { return math.Abs(p.Lat) <= 90 && math.Abs(p.Lon) <= 180 }

func (p Point) String() string {
	return strconv.FormatFloat(p.Lat, 'f', -1, 64) + "," + strconv.FormatFloat(p.Lon, 'f', -1, 64)
}

// Parse reads a point that is spelled as LAT,LON.
func Parse(text string) (Point, error) {
	latText, lonText, _ := strings.Cut(strings.Replace(text, "，", ",", 1), ",")
	lat, latErr := strconv.ParseFloat(strings.TrimSpace(latText), 64)
	lon, lonErr := strconv.ParseFloat(strings.TrimSpace(lonText), 64)
	if p := (Point{lat, lon}); latErr == nil && lonErr == nil && p.Valid() {
		return p, nil
	}
	return Point{}, problem.ErrInvalid.Withf("A place is its latitude (-90 to 90), a comma and its longitude (-180 to 180), such as 30.25,120.16.")
}
