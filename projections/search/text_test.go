package search_test

import (
	"fmt"
	"html"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"storyhall/projections/search"
)

func TestHighlights(t *testing.T) {
	for _, c := range [][3]string{
		{"演义", "<b>三國演義</b>", "&lt;b&gt;三國<mark>演義</mark>&lt;/b&gt;"},
		{"chongqing yy", "重庆的音乐", "<mark>重庆</mark>的<mark>音乐</mark>"},
		{"cafe", "Le CAFÉ & co", "Le <mark>CAFÉ</mark> &amp; co"},
		{"mon crsito", "Monte Cristo, salmon", "<mark>Mon</mark>te <mark>Cristo</mark>, salmon"},
		{"amp", "A & B lamp", "A &amp; B l<mark>amp</mark>"},
		{"郭德纲相声", "郭德纲经典相声", "<mark>郭德纲</mark>经典<mark>相声</mark>"},
		{"", "<mark>", "&lt;mark&gt;"},
	} {
		assert.Equal(t, c[2], search.NewHighlighter(c[0]).HTML(c[1]))
	}
	long := strings.Repeat("before ", 30) + "<needle> " + strings.Repeat("after ", 30)
	assert.Equal(t, "…before &lt;<mark>needle</mark>&gt; after aft…", search.NewHighlighter("needle").Excerpt(long, 20))
}

func TestAnyRunOfATitleFindsItAndStaysText(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []rune("三國演义重乐女abceiAÉß12３ -'<&，😀あ한ﬁ㎞")
	docs := make([]search.Document, 300)
	for i := range docs {
		title := make([]rune, 1+random.IntN(14))
		for j := range title {
			title[j] = alphabet[random.IntN(len(alphabet))]
		}
		docs[i] = doc(fmt.Sprint("d", i), string(title))
	}
	x, unmarked := fill(t, new(search.Memory), docs...), strings.NewReplacer("<mark>", "", "</mark>", "")
	for _, d := range docs {
		title := []rune(d.Title)
		for from := range title {
			run := string(title[from : from+1+random.IntN(len(title)-from)])
			require.Equal(t, d.ID, x.ask(search.Request{Text: run, Only: []string{d.ID}, Sort: search.Sort{Relevance: true}}), "%q in %q", run, d.Title)
			require.Equal(t, html.EscapeString(d.Title), unmarked.Replace(search.NewHighlighter(run).HTML(d.Title)))
		}
	}
}

func TestAnIndexThatIsMostlyDeadIsWorn(t *testing.T) {
	x := fill(t, new(search.Memory))
	edit := func(title string) {
		b := search.Batch{Put: make([]search.Document, 6000)}
		for i := range b.Put {
			b.Put[i] = doc(fmt.Sprint(i), title, float64(len(title)))
		}
		require.NoError(t, x.open().Apply(t.Context(), b))
	}
	for range 4 {
		edit("a")
	}
	assert.False(t, x.open().Worn, "the same text is not analysed again")
	for _, title := range []string{"b", "c", "d"} {
		edit(title)
	}
	assert.True(t, x.open().Worn)
}
