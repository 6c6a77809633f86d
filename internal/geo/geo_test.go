package geo

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func haversine(a, b Point) float64 {
	half := func(degrees float64) float64 { return math.Pow(math.Sin(degrees*radian/2), 2) }
	return 2 * earthRadiusM * math.Asin(min(1, math.Sqrt(half(a.Lat-b.Lat)+math.Cos(a.Lat*radian)*math.Cos(b.Lat*radian)*half(a.Lon-b.Lon))))
}

func TestPagesOfTheNearestAgreeWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	centres := []Point{{30.25, 120.16}, {-16.8, 180}, {90, 0}, {-89.99, 45}, {0, 0}}
	somewhere := func() Point {
		c, spread := centres[random.IntN(len(centres))], []float64{0, 0.01, 1, 60}[random.IntN(4)]
		return Point{max(-90, min(90, c.Lat+spread*random.NormFloat64())), math.Remainder(c.Lon+spread*random.NormFloat64(), 360)}
	}
	var index Index[string]
	places := map[string]Point{}
	for i := range 2000 {
		id, at := fmt.Sprint(i), somewhere()
		places[id] = at
		index.Add(id, at, id)
	}
	for i := 0; i < 2000; i += 3 {
		index.Remove(fmt.Sprint(i), places[fmt.Sprint(i)])
		delete(places, fmt.Sprint(i))
	}

	for range 60 {
		q := Query{Near: somewhere(), WithinM: []float64{0, 900, 150_000, 30_000_000}[random.IntN(4)], Limit: 10 + random.IntN(90)}
		var want []string
		for id, at := range places {
			if q.WithinM == 0 || haversine(q.Near, at) <= q.WithinM {
				want = append(want, id)
			}
		}
		var got []string
		var metres []float64
		for page := index.Nearest(q); len(page) > 0; page = index.Nearest(q) {
			for _, hit := range page {
				got, metres = append(got, hit.Value), append(metres, hit.Metres())
				if off := math.Abs(haversine(q.Near, places[hit.Value]) - hit.Metres()); off > 0.5 {
					t.Fatalf("%v is %v m off from %v", places[hit.Value], off, q.Near)
				}
			}
			var err error
			q.After, err = ParseCursor(page[len(page)-1].Cursor())
			require.NoError(t, err)
		}
		require.True(t, slices.IsSortedFunc(metres, cmp.Compare))
		require.Equal(t, slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got)))
	}
}

func TestGCJ02(t *testing.T) {
	// Pairs from the tests of googollee/eviltransform.
	for wgs, gcj := range map[Point]Point{
		{31.1774276, 121.5272106}: {31.17530398364597, 121.531541859215},
		{22.543847, 113.912316}:   {22.540796131694766, 113.9171764808363},
		{39.911954, 116.377817}:   {39.91334545536069, 116.38404722455657},
	} {
		assert.Less(t, haversine(wgs, GCJ02.WGS84(gcj)), 1.0, wgs)
		assert.Equal(t, gcj, System("wgs84").WGS84(gcj))
	}
	assert.Equal(t, Point{51.5, -0.12}, GCJ02.WGS84(Point{51.5, -0.12}))
}

func TestParse(t *testing.T) {
	p, err := Parse(" -16.8，180 ")
	require.NoError(t, err)
	assert.Equal(t, Point{-16.8, 180}, p)
	for _, bad := range []string{"", "30", "120.1,30.2", "NaN,0", "0,Inf", "1,2,3"} {
		_, err := Parse(bad)
		assert.Error(t, err, bad)
	}
}
