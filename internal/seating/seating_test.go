package seating_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"storyhall/internal/seating"
)

type seat struct {
	id, number string
	x, y       float64
}

// file writes rows of seats in the pretix format.
func file(rows ...[]seat) []byte {
	var written []string
	for r, row := range rows {
		var seats []string
		for _, s := range row {
			seats = append(seats, fmt.Sprintf(`{"seat_guid":%q,"seat_number":%q,"category":"A","position":{"x":%f,"y":%f}}`,
				cmp.Or(s.id, fmt.Sprint(r+1, "-", s.number)), s.number, s.x, s.y))
		}
		written = append(written, fmt.Sprintf(`{"row_number":%d,"position":{"x":0,"y":%d},"seats":[%s]}`, r+1, 30*r, strings.Join(seats, ",")))
	}
	return []byte(`{"name":"Hall","categories":[{"name":"A","color":"#f00"}],"zones":[{"position":{"x":0,"y":0},"rows":[` + strings.Join(written, ",") + `]}]}`)
}

func parsed(t *testing.T, rows ...[]seat) *seating.Hall {
	t.Helper()
	plan, err := seating.Parse(file(rows...))
	require.NoError(t, err)
	return seating.NewHall(plan)
}

func made(t testing.TB, sections ...seating.Section) *seating.Hall {
	t.Helper()
	plan, err := seating.Make(seating.Layout{Sections: sections})
	require.NoError(t, err)
	return seating.NewHall(plan)
}

// drawn gives the seats' numbers, with a dash between those that adjoin.
func drawn(h *seating.Hall) string {
	var text strings.Builder
	for i := range h.Len() {
		text.WriteString(h.Seat(i).Number + map[bool]string{true: "-", false: " "}[h.Adjoin(i)])
	}
	return strings.TrimSpace(text.String())
}

func TestAdjacencyComesFromPosition(t *testing.T) {
	at := func(number string, x float64) seat { return seat{number: number, x: x} }
	require.Equal(t, "12-14-15", drawn(parsed(t, []seat{at("12", 0), at("14", 25), at("15", 50)})), "numbers that skip")
	require.Equal(t, "1-2 3-4", drawn(parsed(t, []seat{at("1", 0), at("2", 25), at("3", 75), at("4", 100)})), "an aisle")
	require.Equal(t, "3-1-2-4", drawn(parsed(t, []seat{at("1", 25), at("2", 50), at("3", 0), at("4", 75)})), "odd and even")
	require.Equal(t, "1-2-3 1 2", drawn(parsed(t, []seat{at("1", 0), at("2", 25), at("3", 50)}, []seat{at("1", 0), at("2", 50)})), "two seats, an aisle")
	require.Equal(t, "1 2-3 4", drawn(parsed(t, []seat{at("1", 0), at("2", 75), at("3", 100), at("4", 175)})), "more aisles than not")
	require.Equal(t, "1-2-3-4", drawn(parsed(t, []seat{at("1", 0), at("2", 15), at("3", 50), at("4", 75)})), "a seat out of place")

	var horseshoe []seat
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(9) {
		sin, cos := math.Sincos(float64(i) * 0.6)
		horseshoe = append(horseshoe, seat{number: fmt.Sprint(i), x: 45 * cos, y: 45 * sin})
	}
	require.Contains(t, []string{"0-1-2-3-4-5-6-7-8", "8-7-6-5-4-3-2-1-0"}, drawn(parsed(t, horseshoe)))
}

func TestRepeatedIDsBecomeUnique(t *testing.T) {
	h := parsed(t, []seat{{"a", "1", 0, 0}, {"a", "2", 25, 0}, {"a~2", "3", 50, 0}, {"a", "4", 75, 0}})
	for i, id := range []string{"a", "a~3", "a~2", "a~4"} {
		found, ok := h.Find(id)
		require.True(t, ok)
		require.Equal(t, i, found)
	}
	require.Equal(t, "Row 1, Seat 2", h.Seat(1).Label)
}

func TestRefusalsNameTheCause(t *testing.T) {
	good := string(file([]seat{{number: "1"}}))
	for text, cause := range map[string]string{
		"row,seat\nA,1":    "not JSON",
		good[:len(good)-5]: "cut short",
		`[1]`:              "pretix format",
		`{"zones":[]}`:     "no seats",
		strings.Replace(good, `"x":0.000000`, `"x":"left"`, 1):    "position.x must be a number",
		strings.Replace(good, "Hall", "\xbe\xe7", 1):              "not in UTF-8",
		strings.Replace(good, `"x":0.000000`, `"x":1e30`, 1):      "pixels out",
		strings.Replace(good, `"category":"A",`, ``, 1):           `Seat 1 of row "1" lacks`,
		strings.Replace(good, `1-1`, strings.Repeat("x", 101), 1): "longer than 100",
		string(file(slices.Repeat([]seat{{number: "1"}}, 501))):   "500 at most",
		`{"zones":[` + strings.Repeat("{},", 1_300_000) + `{}]}`:  "too large",
	} {
		_, err := seating.Parse([]byte(text))
		require.ErrorIs(t, err, seating.ErrPlan)
		require.ErrorContains(t, err, cause)
	}
	_, err := seating.Parse([]byte("\ufeff" + good))
	require.NoError(t, err)
}

func TestMake(t *testing.T) {
	h := made(t, seating.Section{Name: "Stalls", Rows: 2, Seats: 4, Aisles: []int{3, 1, 3}, FirstRow: "z"},
		seating.Section{Name: "Box", Category: "Stalls", Rows: 1, Seats: 2, Beside: true})
	require.Equal(t, "1 2-3 4 1 2-3 4 1-2", drawn(h))
	require.Equal(t, seating.Seat{ID: "Stalls-AA-2", Zone: "Stalls", Row: "AA", Number: "2", Label: "Stalls, Row AA, Seat 2", Category: "Stalls"}, h.Seat(5))
	require.Equal(t, 10, h.Size(h.Category("Stalls")))

	one := seating.Section{Name: "A", Rows: 1, Seats: 4}
	for cause, sections := range map[string][]seating.Section{
		"Two sections":    {one, one},
		"not between":     {{Name: "A", Rows: 1, Seats: 4, Aisles: []int{4}}},
		"first row":       {{Name: "A", Rows: 1, Seats: 4, FirstRow: "A1"}},
		"100000 seats at": {{Name: "A", Rows: 30_000, Seats: 4}},
	} {
		_, err := seating.Make(seating.Layout{Sections: sections})
		require.ErrorContains(t, err, cause)
	}
}

func TestAStadiumFitsItsLimits(t *testing.T) {
	rows := make([][]seat, 1000)
	for r := range rows {
		for i := range 50 {
			rows[r] = append(rows[r], seat{fmt.Sprintf("%018d%018d", i, r), fmt.Sprint(2*i + 1), 25 * float64(i), 0})
		}
	}
	h := parsed(t, rows...)
	var pages []seating.Plan
	for _, page := range h.Pages() {
		encoded, err := json.Marshal(page)
		require.NoError(t, err)
		require.Less(t, len(encoded), 130<<10)
		pages = append(pages, seating.Plan{})
		require.NoError(t, json.Unmarshal(encoded, &pages[len(pages)-1]))
	}
	require.Equal(t, h.Plan, seating.Join(pages))
	availability, err := json.Marshal(seating.NewIndex(h, nil).Bits())
	require.NoError(t, err)
	require.Less(t, len(availability), 9000)
}

func TestBestIsInTheMiddleOfTheFrontRow(t *testing.T) {
	h := made(t, seating.Section{Name: "S", Rows: 3, Seats: 10})
	seats, err := seating.NewIndex(h, nil).Best(0, 1, false)
	require.NoError(t, err)
	require.Equal(t, "S-1-5", h.ID(seats[0]))
}

// stretches gives the lengths of a category's stretches of free seats, the slow way.
func stretches(h *seating.Hall, taken seating.Bits, category int) (lengths []int) {
	free := func(i int) bool { return !taken.Has(i) && h.CategoryOf(i) == category }
	for i := range h.Len() {
		if free(i) && i > 0 && free(i-1) && h.Adjoin(i-1) {
			lengths[len(lengths)-1]++
		} else if free(i) {
			lengths = append(lengths, 1)
		}
	}
	return lengths
}

func TestBestAgreesWithASlowModel(t *testing.T) {
	singles := func(lengths []int) int {
		return len(slices.DeleteFunc(slices.Clone(lengths), func(n int) bool { return n > 1 }))
	}
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		h := made(t, seating.Section{Name: "A", Rows: 1 + random.IntN(5), Seats: 8 + random.IntN(9), Aisles: []int{1 + random.IntN(7)}},
			seating.Section{Name: "B", Rows: 1 + random.IntN(2), Seats: 1 + random.IntN(140)})
		taken, index := seating.NewBits(h.Len()), seating.NewIndex(h, nil)
		for range 200 {
			if random.IntN(4) == 0 {
				seat := random.IntN(h.Len())
				taken.Set(seat, false)
				index.Free(seat)
			}
			if random.IntN(40) == 0 {
				index = seating.NewIndex(h, taken)
			}
			category, party, maySplit := random.IntN(2), 1+random.IntN(6), random.IntN(4) == 0
			before, left := stretches(h, taken, category), 0
			for _, n := range before {
				left += n
			}
			seats, err := index.Best(category, party, maySplit)
			require.Equal(t, left, index.Left(category))
			require.Equal(t, taken, index.Bits())
			switch {
			case left < party:
				require.ErrorIs(t, err, seating.ErrTooFew)
				continue
			case slices.Max(before) < party && !maySplit:
				require.ErrorIs(t, err, seating.ErrSplit)
				continue
			}
			require.Len(t, seats, party)
			for i, seat := range seats {
				require.False(t, taken.Has(seat) || h.CategoryOf(seat) != category)
				require.True(t, i == 0 || slices.Max(before) < party || seat == seats[i-1]+1 && h.Adjoin(seat-1))
				taken.Set(seat, true)
			}
			index.Take(seats...)
			if slices.Contains(before, party) || slices.Max(before) > party+1 {
				require.LessOrEqual(t, singles(stretches(h, taken, category)), singles(before), "seed %d left a single seat", seed)
			}
		}
	}
}

func TestARealTheatre(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(os.Getenv("STORYHALL_SAMPLES"), "seatmaps", "theatre-teater-besar-jakarta.json"))
	if err != nil {
		t.Skip("STORYHALL_SAMPLES names no folder with real plans")
	}
	plan, err := seating.Parse(text)
	require.NoError(t, err)
	h, ids, labels, gaps := seating.NewHall(plan), map[string]bool{}, map[string]bool{}, 0
	for i := range h.Len() {
		ids[h.ID(i)], labels[h.Seat(i).Label] = true, true
	}
	for _, row := range plan.Rows {
		gaps += len(row.Gaps)
	}
	require.Equal(t, []int{1132, 1132, 1132, 4}, []int{h.Len(), len(ids), len(labels), gaps})
	require.Greater(t, plan.Stage.Y, 1556, "the stage is below the front row")
}

func FuzzParse(f *testing.F) {
	f.Add(file([]seat{{"a", "1", 0, 0}, {"a", "2", 25, 0}}, []seat{{"", "x", 3, 4}}))
	f.Add([]byte(`{"zones":[{"areas":[{"shape":"circle","text":{"text":"Stage"}}],"rows":[{"seats":[{"seat_number":1,"category":2,"position":{}}]}]}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		plan, err := seating.Parse(text)
		if err != nil {
			require.ErrorIs(t, err, seating.ErrPlan)
			return
		}
		h := seating.NewHall(seating.Join(plan.Pages()))
		index := seating.NewIndex(h, nil)
		for i := range h.Len() {
			found, _ := h.Find(h.Seat(i).ID)
			require.Equal(t, i, found)
			seats, err := index.Best(h.CategoryOf(i), 1, false)
			require.NoError(t, err)
			index.Take(seats...)
		}
	})
}

func BenchmarkBest(b *testing.B) {
	h := made(b, seating.Section{Name: "S", Rows: 500, Seats: 100, Aisles: []int{25, 75}})
	for _, left := range []int{50_000, 1000} {
		index := seating.NewIndex(h, nil)
		for index.Left(0) > left {
			seats, _ := index.Best(0, 2, true)
			index.Take(seats...)
		}
		b.Run(fmt.Sprint(left, " left"), func(b *testing.B) {
			for b.Loop() {
				seats, _ := index.Best(0, 2, true)
				index.Take(seats...)
				index.Free(seats...)
			}
		})
	}
}
