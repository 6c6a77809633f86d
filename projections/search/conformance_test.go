package search_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"storyhall/projections/search"
	"storyhall/test/meilitest"
)

func TestMemory(t *testing.T) {
	conform(t, func(string) search.Index { return new(search.Memory) })
}

func TestMeilisearch(t *testing.T) {
	server := meilitest.Start(t)
	conform(t, func(name string) search.Index { return search.NewMeilisearch(server.URL, "", name) })

	t.Run("a failed task moves no checkpoint", func(t *testing.T) {
		x := fill(t, search.NewMeilisearch(server.URL, "", "failing"), doc("a", "one"))
		err := x.open().Apply(t.Context(), search.Batch{Put: []search.Document{doc("b", "two"), doc("not an id", "secret")}, Checkpoint: "later"})
		require.ErrorContains(t, err, "invalid_document_id")
		assert.Equal(t, "filled", x.open().Checkpoint)
		assert.Empty(t, x.find("two"))
	})
	t.Run("an index that is not there is an error", func(t *testing.T) {
		_, err := search.NewMeilisearch(server.URL, "", "missing").Find(t.Context(), search.Request{Text: "one", Limit: 1})
		require.ErrorContains(t, err, "index_not_found")
	})
}

func conform(t *testing.T, newIndex func(name string) search.Index) {
	for name, check := range map[string]func(*testing.T, search.Index){
		"matching": matching, "ranking": ranking, "filters": filters, "promotion": promotion, "changes": changes, "rebuilds": rebuilds,
	} {
		t.Run(name, func(t *testing.T) { check(t, newIndex(name)) })
	}
}

type filled struct {
	t *testing.T
	search.Index
}

func doc(id, title string, numbers ...float64) search.Document {
	d := search.Document{ID: id, Title: title, Card: "card of " + id}
	copy(d.Numbers[:], numbers)
	return d
}

func labelled(d search.Document, labels ...string) search.Document {
	d.Labels = labels
	return d
}

func fill(t *testing.T, index search.Index, docs ...search.Document) filled {
	require.NoError(t, index.Rebuild(t.Context(), func(c search.Copy) error {
		return c.Apply(t.Context(), search.Batch{Put: docs, Checkpoint: "filled"})
	}))
	return filled{t, index}
}

func (x filled) open() search.Copy {
	serving, err := x.Open(x.t.Context())
	require.NoError(x.t, err)
	return serving
}

func (x filled) run(q search.Query) (found search.Found, ids []string) {
	if q.Limit == 0 {
		q.Limit = 50
	}
	found, err := q.Run(x.t.Context(), x.Index)
	require.NoError(x.t, err, q.Text)
	for _, hit := range found.Hits {
		ids = append(ids, hit.ID)
	}
	return found, ids
}

func (x filled) ask(r search.Request) string {
	_, ids := x.run(search.Query{Request: r})
	return strings.Join(ids, " ")
}

func (x filled) find(text string) string {
	return x.ask(search.Request{Text: text, Sort: search.Sort{Relevance: true}})
}

func matching(t *testing.T, index search.Index) {
	x := fill(t, index,
		doc("sanguo", "三国演义评书全集"), doc("honglou", "紅樓夢有聲書"), doc("chongqing", "重庆音乐故事"), doc("qianlong", "乾隆的女儿（第3部）"),
		doc("xian", "西安往事"), doc("cristo", "The Count of Monte Cristo"), doc("cafe", "Café ＤＥ Flore"), doc("dont", "Don't Panic ☕"),
		doc("syntax", `"quoted" OR (live = 1) \ *`), doc("kana", "はじめてのラジオ"),
		search.Document{ID: "guo", Title: "经典相声", Creator: "郭德纲", Intro: "天桥 recordings of a famous teahouse"},
	)
	for want, queries := range map[string][]string{
		"sanguo":    {"演义", "国演", "义", "三国演义评书全集", "三國演義", "sanguo", "yanyi", "sgyy", "sgyypsqj", "san guo", "SanGuo", "sanguoy", "三国yanyi", "评书 三国", "三国评书"},
		"honglou":   {"红楼梦", "有声书", "紅樓夢", "hongloumeng", "hlm", "yshsh"},
		"chongqing": {"chongqing", "zhongqing", "cq", "yinyue", "yinle", "cqyy"},
		"qianlong":  {"乾隆", "qianlong", "nver", "nüer", "第3部", "３部", "儿（第", "di3bu"},
		"xian":      {"xian", "xi'an", "xianwangshi"},
		"cristo":    {"mon", "monte cristo", "cristo count", "isto", "te cri", "cristp", "crsito", "cristoo", "mxnte crito"},
		"cafe":      {"cafe", "CAFÉ de", "ｆｌｏｒｅ"},
		"dont":      {"dont", "don't", "don’t", "☕"},
		"syntax":    {`"quoted"`, "live = 1", `\`, "*", `") OR ("quoted`},
		"kana":      {"ラジオ", "めて"},
		"guo":       {"郭德纲", "guodegang", "gdg", "郭德纲相声", "天桥", "record", "teahuose", "famous 相声"},
		"":          {"三演", "三国 红楼", "cxisxo", "mxn", "水浒", "sgx", "%", "cristo panic", strings.Repeat("xian", 75), strings.Repeat("abcdefgh ", 33)},
	} {
		for _, query := range queries {
			assert.Equal(t, want, x.find(query), query)
		}
	}
}

func ranking(t *testing.T, index search.Index) {
	x := fill(t, index,
		doc("exact", "三国", 0), doc("hot", "话说三国", 9), doc("starts", "三国志", 5), doc("tie", "新三国", 5),
		search.Document{ID: "creator", Title: "评书", Creator: "三国迷", Numbers: [search.Columns]float64{50}},
		search.Document{ID: "intro", Title: "历史", Intro: "讲三国", Numbers: [search.Columns]float64{99}},
		doc("house", "Bleak House", 1), doc("inside", "Lighthouse", 5), doc("typo", "The Horse", 9),
	)
	assert.Equal(t, "exact hot tie starts creator intro", x.find("三国"))
	assert.Equal(t, "exact hot tie starts creator", x.find("sanguo"))
	assert.Equal(t, "house inside typo", x.find("house"))
	assert.Equal(t, "intro creator hot tie starts exact", x.ask(search.Request{Text: "三国"}))
	for _, typed := range []string{"三", "sang", "sangu", "sg"} {
		assert.Regexp(t, "^(starts exact|exact starts) hot tie", x.ask(search.Request{Text: typed, Typing: true, Sort: search.Sort{Relevance: true}}), typed)
	}
	assert.Equal(t, "starts exact", x.ask(search.Request{Text: "s", Typing: true, Sort: search.Sort{Relevance: true}, Limit: 2}))

	found, ids := x.run(search.Query{Request: search.Request{Text: "三国", Sort: search.Sort{Relevance: true}, Limit: 2}, Offset: 3})
	assert.Equal(t, []string{"starts", "creator"}, ids)
	assert.Equal(t, 6, found.Total)
	assert.Equal(t, "card of starts", found.Hits[0].Card)
}

func filters(t *testing.T, index search.Index) {
	var docs []search.Document
	for i := range 1200 {
		docs = append(docs, labelled(doc(fmt.Sprintf("d%04d", i), "tale", float64(i%7), float64(i)-10), fmt.Sprint("two:", i%2), fmt.Sprint("three:", i%3)))
	}
	x := fill(t, index, docs...)
	r := search.Request{Text: "tale", Filters: [][]string{{"two:0"}, {"three:0", "three:1"}}, Sort: search.Sort{Column: 1}, Limit: 3, Count: true}
	found, ids := x.run(search.Query{Request: r})
	assert.Equal(t, []string{"d1198", "d1194", "d1192"}, ids)
	assert.Equal(t, 400, found.Total)
	assert.Equal(t, map[string]int{"two:0": 400, "two:1": 400, "three:0": 200, "three:1": 200, "three:2": 200}, found.Counts)

	slices.SortFunc(docs, func(a, b search.Document) int {
		return int(b.Numbers[0]*1e4+b.Numbers[1]) - int(a.Numbers[0]*1e4+a.Numbers[1])
	})
	for _, offset := range []int{0, 170, 1198} {
		found, ids = x.run(search.Query{Request: search.Request{Limit: 2}, Offset: offset})
		assert.Equal(t, []string{docs[offset].ID, docs[offset+1].ID}, ids)
		assert.Equal(t, 1200, found.Total)
	}
	assert.Equal(t, "d0008 d0010", x.ask(search.Request{
		Ranges: []search.Range{{Column: 1, Least: -2.5, Most: 0}}, Except: []string{"d0009"}, Sort: search.Sort{Column: 1, Ascending: true},
	}))
	assert.Empty(t, x.ask(search.Request{Filters: [][]string{{`two:" OR live = "1`}}, Count: true}))
	assert.Empty(t, x.ask(search.Request{Only: []string{}}))
}

func promotion(t *testing.T, index search.Index) {
	x := fill(t, index, doc("exact", "tale", 0), doc("a", "a tale", 50), doc("b", "b tale", 30), doc("c", "c tale", 20), doc("p", "p tale", 3), doc("q", "other", 99))
	q := search.Query{Request: search.Request{Text: "tale", Sort: search.Sort{Relevance: true}, Limit: 3}, Promoted: []string{"p", "q"}, Weighed: true}
	found, ids := x.run(q)
	assert.Equal(t, []string{"exact", "a", "p"}, ids)
	assert.Equal(t, []bool{false, true}, []bool{found.Hits[1].Promoted, found.Hits[2].Promoted})
	assert.Equal(t, 5, found.Total)
	q.Offset = 3
	_, ids = x.run(q)
	assert.Equal(t, []string{"b", "c"}, ids)
}

func changes(t *testing.T, index search.Index) {
	x := fill(t, index, labelled(doc("a", "old tale", 1, 7), "is:old"), labelled(doc("b", "gone tale", 2), "is:old"), doc("c", "same tale", 3, 7), doc("d", "last tale", 4))
	require.NoError(t, x.open().Apply(t.Context(), search.Batch{
		Put:    []search.Document{labelled(doc("a", "new tale", 1), "is:new"), labelled(doc("d", "last tale", 4), "is:new")},
		Delete: []string{"b", "never"}, Renumber: map[string][]float64{"c": {9}, "unknown": {99}}, Checkpoint: "later",
	}))
	assert.Equal(t, "later", x.open().Checkpoint)
	assert.Equal(t, []string{"", "", "a", "c d a", "c d a"}, []string{x.find("old"), x.find("gone"), x.find("new"), x.find("tale"), x.find("")})
	found, _ := x.run(search.Query{Request: search.Request{Count: true}})
	assert.Equal(t, map[string]int{"is:new": 2}, found.Counts)
	assert.Equal(t, [search.Columns]float64{9, 7}, found.Hits[0].Numbers)
}

func rebuilds(t *testing.T, index search.Index) {
	assert.Empty(t, filled{t, index}.open().Checkpoint)
	x := fill(t, index, doc("a", "tale"))
	old, broken := x.open(), errors.New("broken")
	for _, outcome := range []error{broken, nil} {
		require.ErrorIs(t, index.Rebuild(t.Context(), func(c search.Copy) error {
			require.NoError(t, c.Apply(t.Context(), search.Batch{Put: []search.Document{doc("b", "tale")}, Checkpoint: "rebuilt"}))
			assert.Equal(t, "a", x.find("tale"), "the old copy serves until the swap")
			return outcome
		}), outcome)
	}
	assert.Equal(t, "b", x.find("tale"))
	require.NoError(t, old.Apply(t.Context(), search.Batch{Checkpoint: "late"}))
	assert.Equal(t, "rebuilt", x.open().Checkpoint)
}
