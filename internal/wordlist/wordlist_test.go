package wordlist

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFind(t *testing.T) {
	list := New([]string{"赌博", "發票", "Ass", "buy now", "加QQ", "110", "\u200b"})
	for text, want := range map[string]string{
		"网上賭博": "赌博", "赌 \u200b博": "赌博", "赌赌博": "赌博", "代开发票": "發票", "ＡＳＳ!": "Ass", "你是ass吗": "Ass", "a\u200bss": "Ass",
		"BUY\n now": "buy now", "请加 qq12345": "加QQ", "打１１０": "110",
		"class": "", "assume": "", "a ss": "", "buynow": "", "第1100集": "", "赌，博": "", "": "",
	} {
		word, found := list.Find("", text)
		assert.Equal(t, want, word, text)
		assert.Equal(t, want != "", found, text)
	}
	_, found := list.Find("赌", "博")
	assert.False(t, found, "a word does not span two texts")
}
