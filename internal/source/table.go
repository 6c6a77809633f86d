package source

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"storyhall/events"
	"storyhall/internal/fetch"
	"storyhall/internal/money"
	"storyhall/internal/podcast"
	"storyhall/internal/problem"
	"storyhall/internal/table"
	"storyhall/internal/terms"
)

// The columns of CSV and the keys of JSON Lines. Row writes the same.
var (
	albumColumns = columns("title album album_title 标题 專輯 专辑 专辑名称", "author artist 作者 主播", "id", "intro description introduction 简介", "lang language 语言",
		"categories category 分类", "tags 标签", "cover 封面", "finished 完结", "private", "explicit",
		"access", "sold_as", "price 价格", "discount_percent", "vip_discount_percent", "free_tracks", "free_seconds",
		"feed_guid", "feed_category", "episodic")
	trackColumns = columns("audio audio_url file 音频", "track_title episode_title 单集标题", "guid", "notes", "published_at date 发布时间", "release_at",
		"season", "episode", "free", "duration 时长", "bytes", "type", "chapters", "track_cover", "transcript")
	allColumns = slices.Concat(albumColumns, trackColumns)
)

func columns(names ...string) (all []table.Column) {
	for _, spellings := range names {
		name := strings.Fields(spellings)
		all = append(all, table.Column{Name: name[0], Also: name[1:], Required: name[0] == "title"})
	}
	return all
}

var total = regexp.MustCompile(`(?i)^((grand )?total|sum|合计|合計|总计|總計)[:：]?$`)

type tableFormat func(io.Reader, string, ...table.Column) ([]table.Row, error)

// readTable makes an album of the rows that share an id, or a title and an author, and a track of each with audio.
// Its paths start from dir, and its places in remarks with prefix.
func readTable(format tableFormat, file io.Reader, prefix, dir string, o Options) (c Contents, err error) {
	rows, err := format(file, o.Encoding, allColumns...)
	if err != nil {
		return c, err
	}
	if len(rows) == 0 {
		return c, table.ErrUnreadable.Withf("The file has no rows.")
	}
	where := func(row table.Row) string { return fmt.Sprintf("%sline %d", prefix, row.Line) }
	var albums [][]table.Row
	places := map[string]int{}
	if last := rows[len(rows)-1]; len(rows) > 1 && total.MatchString(last.Get("title")) && last.Get("author")+last.Get("intro")+last.Get("audio") == "" {
		c.note(where(last), "It looks like the sheet's total, and is left out.")
		rows = rows[:len(rows)-1]
	}
	for _, row := range rows {
		if row.Err != nil {
			c.reject(where(row), row.Err)
			continue
		}
		key := Album{ID: row.Get("id"), Title: row.Get("title"), Author: row.Get("author")}.Key()
		if _, known := places[key]; !known {
			places[key], albums = len(albums), append(albums, nil)
		}
		albums[places[key]] = append(albums[places[key]], row)
	}
	for _, rows := range albums {
		a, refusal := (&cells{rows: rows, dir: dir, Options: o}).album(where(rows[0]))
		for i, row := range rows {
			switch t, err := (&cells{rows: rows[i : i+1], dir: dir, Options: o}).track(where(row)); {
			case refusal != nil || err != nil:
				c.reject(where(row), cmp.Or(refusal, err))
			case t.Audio != "":
				a.Tracks = append(a.Tracks, t)
			case i > 0:
				c.note(where(row), "It is the same album as line %d, whose values come first.", rows[0].Line)
			}
		}
		if refusal == nil {
			c.Albums = append(c.Albums, a)
		}
	}
	return c, nil
}

// cells reads each column from the first of its rows that fills it, and keeps the first thing that is wrong.
type cells struct {
	Options
	rows []table.Row
	dir  string
	err  error
}

func (c *cells) album(where string) (Album, error) {
	a := Album{
		Where: where, ID: c.text("id", maxAddress), Title: c.title("title"), Author: c.title("author"), Intro: c.text("intro", maxText),
		Categories: c.row("categories").List("categories", ">|,;，；、"), Tags: c.row("tags").List("tags", "|,;，；、"), Cover: c.file("cover"),
		Finished: c.flag("finished"), Private: c.flag("private"), Explicit: c.flag("explicit"), FeedGUID: c.text("feed_guid", 64),
		Terms: terms.Terms{
			Access: c.choice("access", terms.Free, terms.VIP, terms.Paid), SoldAs: c.choice("sold_as", terms.Whole, terms.ByTrack), Price: c.price(),
			DiscountPercent: c.number("discount_percent", 100), VIPDiscountPercent: c.number("vip_discount_percent", 100),
			FreeTracks: c.number("free_tracks", 100_000), FreeSeconds: c.number("free_seconds", 3600),
		},
	}
	if len(a.Categories) == 1 && a.Categories[0] == c.get("categories") {
		a.Categories = strings.Split(a.Categories[0], "/")
	}
	a.Categories, a.Tags = a.Categories[:min(len(a.Categories), 3)], a.Tags[:min(len(a.Tags), 30)]
	if feed := (events.Podcast{Category: podcast.Category(podcast.Levels(c.get("feed_category"))...), Episodic: c.flag("episodic")}); feed != (events.Podcast{}) {
		a.Podcast = &feed
	}
	if a.Title == "" {
		c.fail(problem.ErrInvalid.Withf("title is empty."))
	}
	var err error
	a.Lang, err = Language(cmp.Or(c.get("lang"), c.Lang))
	c.fail(err)
	a.Terms, err = a.Terms.Checked()
	return a, cmp.Or(c.err, err)
}

func (c *cells) track(where string) (Track, error) {
	t := Track{Where: where, Audio: c.file("audio"), GUID: c.text("guid", maxAddress), Title: c.title("track_title")}
	if t.Audio == "" {
		if t.Title != "" {
			c.fail(problem.ErrInvalid.Withf("The track has a title but no audio."))
		}
		return t, c.err
	}
	t.Key, t.Type, t.Bytes = cmp.Or(t.GUID, c.get("audio")), c.text("type", 100), int64(c.number("bytes", 1<<31-1))
	t.Notes, t.Cover, t.Transcript = c.text("notes", maxText), c.file("track_cover"), c.file("transcript")
	t.Season, t.Episode, t.Free = c.number("season", maxSeason), c.number("episode", maxEpisode), c.flag("free")
	t.PublishedAt, t.ReleaseAt, t.DurationMS = c.date("published_at"), c.date("release_at"), c.length(c.get("duration"))
	for _, chapter := range c.rows[0].List("chapters", "\n") {
		start, title, _ := strings.Cut(chapter, " ")
		t.Chapters = append(t.Chapters, events.Chapter{StartMS: c.length(start), Title: line(title, MaxTitle)})
	}
	if len(t.Chapters) > maxChapters {
		c.fail(problem.ErrInvalid.Withf("A track has at most %d chapters.", maxChapters))
	}
	return t, c.err
}

func (c *cells) fail(err error) { c.err = cmp.Or(c.err, err) }

func (c *cells) row(column string) table.Row {
	return c.rows[max(0, slices.IndexFunc(c.rows, func(row table.Row) bool { return row.Get(column) != "" }))]
}

func (c *cells) get(column string) string { return c.row(column).Get(column) }

func (c *cells) text(column string, most int) string {
	text := c.get(column)
	if len(text) > most && utf8.RuneCountInString(text) > most {
		c.fail(problem.ErrInvalid.Withf("%s has more than %d characters.", column, most))
	}
	return text
}

func (c *cells) title(column string) string { return line(c.text(column, MaxTitle), MaxTitle) }

// file returns a URL, or a path that stays inside the source's folder.
func (c *cells) file(column string) string {
	name := c.text(column, maxAddress-len(c.dir)-1)
	if name == "" || fetch.IsURL(name) {
		return name
	}
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if first, _, _ := strings.Cut(name, "/"); first == "" || first == ".." || strings.HasSuffix(first, ":") {
		c.fail(problem.ErrInvalid.Withf("%s must be an http or https address, or a path below the file's own folder, not %.80q.", column, c.get(column)))
	}
	return path.Join(c.dir, name)
}

func (c *cells) number(column string, most int) int {
	n, err := c.row(column).Int(column)
	if c.fail(err); n < 0 || n > most {
		c.fail(problem.ErrInvalid.Withf("%s must be from 0 to %d.", column, most))
	}
	return n
}

func (c *cells) flag(column string) bool {
	value, understood := yes(c.get(column))
	if !understood {
		c.fail(problem.ErrInvalid.Withf("%s must be true or false, not %.40q.", column, c.get(column)))
	}
	return value
}

func (c *cells) choice(column string, choices ...string) string {
	text := strings.ToLower(c.get(column))
	if text != "" && !slices.Contains(choices, text) {
		c.fail(problem.ErrInvalid.Withf("%s must be one of %s, not %.40q.", column, strings.Join(choices, ", "), text))
	}
	return text
}

func (c *cells) date(column string) time.Time {
	t, err := instant(column, c.get(column), c.Zone)
	c.fail(err)
	return t
}

func (c *cells) length(text string) int64 {
	ms, err := milliseconds(text)
	c.fail(err)
	return ms
}

var (
	decimal = regexp.MustCompile(`^(\d{1,8})(?:[.,](\d+))?$`)
	// thousands matches where the mark between thousands can't be taken for the decimal one.
	thousands = regexp.MustCompile(`^(\d{1,3})(?:,(\d{3}\.\d+)|\.(\d{3},\d+)|[ '](\d{3}(?:[.,]\d+)?))$`)
)

// price reads whole units, as people write them. It takes no more decimals than the currency has, so 1,000 is refused.
func (c *cells) price() money.Amount {
	text := norm.NFKC.String(c.get("price"))
	if text == "" {
		return 0
	}
	digits, _ := money.Digits(c.Currency)
	parts := decimal.FindStringSubmatch(thousands.ReplaceAllString(text, "$1$2$3$4"))
	if parts == nil || len(parts[2]) > digits {
		c.fail(problem.ErrInvalid.Withf("price must be a plain number of %s, such as %s, not %.40q.", c.Currency, money.Decimal(1890, c.Currency), text))
		return 0
	}
	amount, _ := strconv.ParseInt(parts[1]+parts[2]+strings.Repeat("0", digits-len(parts[2])), 10, 64) // they are few digits
	return amount
}
