package table_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"storyhall/internal/table"
)

var columns = []table.Column{{Name: "title", Also: []string{"标题"}, Required: true}, {Name: "free_tracks"}}

func show(rows []table.Row) (lines []string) {
	for _, row := range rows {
		if row.Err != nil {
			lines = append(lines, fmt.Sprintf("%d: %v", row.Line, row.Err))
		} else {
			lines = append(lines, row.Get("title")+"="+row.Get("free_tracks"))
		}
	}
	return lines
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	const clean = "title,free_tracks\n\"三国, 上\",3\n12\" single,\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, file := range map[string]string{
		"clean":            clean,
		"mark and CRLF":    "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"old Mac":          strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":           utf16,
		"semicolons":       "sep=;\nTITLE;Free Tracks\n三国, 上;3\n\"12\"\" single\";",
		"tabs":             "note\t标题\tfree-tracks\n\t三国, 上\t3\n\t12\" single\n",
		"title and blanks": "\"My albums,,\nTitle\n,,\n title , free_tracks,\n\n \"三国, 上\", 3 ,\n,,\ntitle,free_tracks\n12\" single,,\n",
	} {
		rows, err := table.CSV(strings.NewReader(file), "", columns...)
		require.NoError(t, err, name)
		assert.Equal(t, []string{"三国, 上=3", `12" single=`}, show(rows), name)
	}
}

func TestCSVNamesWhatIsWrong(t *testing.T) {
	gbk, _ := simplifiedchinese.GBK.NewEncoder().String("title\n三国, 上\n")
	for file, cause := range map[string]string{
		"":                         "no header",
		"a,b\n1,2":                 "no header",
		"free_tracks\n1":           `no column "title"`,
		"title,标题\na,b":            "two columns",
		"title\na\n\"b\nc\nd\n":    "line 3 is not closed",
		gbk:                        "Line 2 is not UTF-8",
		"PK\x03\x04\x00\x00sheet1": "not UTF-8",
	} {
		_, err := table.CSV(strings.NewReader(file), "", columns...)
		assert.ErrorContains(t, err, cause)
	}
	rows, err := table.CSV(strings.NewReader(gbk), "GBK", columns...)
	require.NoError(t, err)
	assert.Equal(t, []string{"三国, 上="}, show(rows))

	rows, err = table.CSV(strings.NewReader("title,free_tracks\n\"two\nlines\",1\n,2\na,b,3\n\"a\" b,1\nlast,4"), "", columns...)
	require.NoError(t, err)
	assert.Regexp(t, "^two\nlines=1 4: title is empty. 5: The row has 3 cells.* 6: A cell starts .* last=4$", strings.Join(show(rows), " "))
}

func TestJSONLines(t *testing.T) {
	file := "\ufeff{\"Title\": \" a \", \"free_tracks\": 3}\r\n\r\n{\"title\": null}\n{\"title\": \n7\n{\"title\": [\"x>y\", \"\", \"z\"]}"
	rows, err := table.JSONLines(strings.NewReader(file), "", columns...)
	require.NoError(t, err)
	assert.Regexp(t, `^a=3 3: title is empty. 4: The line is not JSON.* 5: The line is not a JSON object. x>y`, strings.Join(show(rows), " "))
	assert.Equal(t, []string{"x>y", "z"}, rows[4].List("title", ">"))
	_, err = table.JSONLines(strings.NewReader(`[{"title": "a"}]`), "", columns...)
	assert.ErrorContains(t, err, "not JSON Lines")
}

func TestWholeNumbers(t *testing.T) {
	rows, err := table.CSV(strings.NewReader("title;free_tracks\na;１２\nb;12.0\nc;1.000\nd;1,5"), "", columns...)
	require.NoError(t, err)
	for i, row := range rows {
		if n, err := row.Int("free_tracks"); i < 2 {
			assert.Equal(t, 12, n)
		} else {
			assert.ErrorContains(t, err, "whole number")
		}
	}
}

func TestTextNeverBecomesAFormulaAndReadsBack(t *testing.T) {
	var file bytes.Buffer
	w := table.NewWriter(&file, "title", "free_tracks")
	w.Row("=1+1", -3)
	w.Row("＠a", table.Number("-1.50"))
	w.Row("'-x", "'plain")
	require.NoError(t, w.Flush())
	assert.Equal(t, "\ufefftitle,free_tracks\r\n'=1+1,-3\r\n'＠a,-1.50\r\n''-x,'plain\r\n", file.String())
	rows, err := table.CSV(&file, "", columns...)
	require.NoError(t, err)
	assert.Equal(t, []string{"=1+1=-3", "＠a=-1.50", "'-x='plain"}, show(rows))
}
