package hanzi

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFold(t *testing.T) {
	for text, want := range map[string]string{
		"紅樓夢有聲書": "红楼梦有声书", "裏裡爲為臺妳": "里里为为台你", "ＡＢＣ１２３！": "abc123!", "Honoré BJÖRK": "honore bjork",
		"Straße Søren": "strasse soren", "⾦①": "金1", "한국": "한국",
	} {
		assert.Equal(t, want, Fold(text))
	}
}

func TestFoldingTwiceChangesNothing(t *testing.T) {
	for variant := range simplified() {
		once := Fold(string(variant))
		assert.Equal(t, once, Fold(once))
	}
}

func TestReadings(t *testing.T) {
	for r, want := range map[rune][]string{'重': {"chong", "zhong"}, '樂': {"le", "yue"}, '女': {"nu", "nv"}, '乾': {"gan", "qian"}, 'a': nil} {
		assert.ElementsMatch(t, want, Readings(r), string(r))
	}
	assert.Equal(t, []string{"zhong", "zhou"}, Syllables("zho"))
}
