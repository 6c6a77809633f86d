package natural_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"storyhall/internal/natural"
)

func TestPathsSortAsAPersonWould(t *testing.T) {
	for _, want := range [][]string{
		{"1.mp3", "1.5.mp3", "02.MP3", "１０.m4a", "99999999999999999999999.mp3"},
		{"Disc 1/2.mp3", "disc 1/10.mp3", "Disc 2/01.mp3", `Disc10\01.mp3`},
		{"第一章", "第二章", "第3章", "第十章", "第十二章", "第二十章", "第廿一章", "第九十九章", "第一百章", "第一〇一章", "第一百零二章", "第一百一十章", "第两千章", "第一万零一章"},
		{"三国演义 第2回(上).mp3", "三国演义 第2回(中).mp3", "三国演义 第2回(下).mp3", "三国演义 第10回.mp3"},
	} {
		var files []natural.File
		for _, path := range slices.Backward(want) {
			files = append(files, natural.File{Path: path})
		}
		var got []string
		for _, i := range natural.Order(files) {
			got = append(got, files[i].Path)
		}
		assert.Equal(t, want, got)
	}
}

func TestTagsWinOnlyWhenCompleteAndUnique(t *testing.T) {
	order := func(a, b, c [2]int) []int {
		return natural.Order([]natural.File{
			{Path: "a", Disc: a[0], Track: a[1]}, {Path: "b", Disc: b[0], Track: b[1]}, {Path: "c", Disc: c[0], Track: c[1]},
		})
	}
	assert.Equal(t, []int{2, 1, 0}, order([2]int{2, 1}, [2]int{1, 2}, [2]int{1, 1}))
	assert.Equal(t, []int{0, 1, 2}, order([2]int{0, 3}, [2]int{0, 2}, [2]int{0, 0}), "one has no number")
	assert.Equal(t, []int{0, 1, 2}, order([2]int{0, 2}, [2]int{0, 1}, [2]int{0, 1}), "two have the same")
	assert.Equal(t, []int{0, 1, 2}, order([2]int{1, 2}, [2]int{1, 3}, [2]int{0, 1}), "one has no disc")
}
