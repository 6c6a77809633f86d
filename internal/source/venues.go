package source

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/goccy/go-json"
	"golang.org/x/text/unicode/norm"

	"storyhall/events"
	"storyhall/internal/geo"
	"storyhall/internal/problem"
	"storyhall/internal/table"
)

const (
	// venueBatchBytes leaves room in a commit for the evidence of each venue's review.
	venueBatchBytes  = 96 << 10
	mostAveragePrice = 100_000_000
)

var venueColumns = func() []table.Column {
	all := columns("name venue venue_name shop_name title 名称 名稱 店名 场馆 场馆名称 店铺名称 门店名称 商户名称",
		"lat latitude 纬度 緯度", "lon lng long longitude 经度 經度", "id", "kind type category 类型 類型 分类 分類 类别 類別",
		"city town 城市", "address street_address 地址 详细地址 詳細地址", "time_zone tz 时区 時區", "intro description 简介 簡介 介绍",
		"opening_hours opening_times hours 营业时间 營業時間",
		"price average_price avg_price 人均 人均消费 人均消費 人均价格 人均(元) 人均消费(元)", "coordinates coordinate_system 坐标系")
	for i := range 3 {
		all[i].Required = true
	}
	return all
}()

// Venue is a venue as a file gives it.
type Venue struct {
	Where string `json:"where" required:"false" maxLength:"1100" doc:"Its place in the file, for reports"`
	ID    string `json:"id,omitempty" maxLength:"200" doc:"What tells it from others; by default its name, lat and lon"`
	events.VenueDetails
	Coordinates geo.System `json:"coordinates,omitempty" enum:"wgs84,gcj02" doc:"What lat and lon are measured in; wgs84 by default"`
}

// Key returns what tells the venue from its owner's others. A spreadsheet may round the place by a few centimetres.
func (v Venue) Key() string {
	return cmp.Or(v.ID, fmt.Sprintf("%s\n%d,%d", norm.NFKC.String(v.Name), int(math.Round(v.Lat*1e6)), int(math.Round(v.Lon*1e6))))
}

// VenueBatch is as many venues as one request imports.
type VenueBatch struct {
	Venues []Venue `json:"venues" maxItems:"100"`
}

// VenueOutcome is what became of a VenueBatch.
type VenueOutcome struct {
	Added    int      `json:"added"`
	InReview int      `json:"in_review" doc:"Of those that were added"`
	Known    int      `json:"known" doc:"Those that were there already"`
	Remarks  []Remark `json:"remarks,omitempty"`
}

// ReadVenues reads JSON Lines or CSV into requests, with remarks on the rows that it leaves out.
// system is that of the rows that name none.
func ReadVenues(name string, file io.Reader, system geo.System, o Options) (batches []VenueBatch, remarks []Remark, _ error) {
	buffered, format, err := sniff(name, file)
	if err != nil {
		return nil, nil, err
	} else if format == nil {
		return nil, nil, table.ErrUnreadable.Withf("That is XML; venues come as JSON Lines or CSV.")
	}
	rows, err := format(buffered, o.Encoding, venueColumns...)
	if err == nil && len(rows) == 0 {
		err = table.ErrUnreadable.Withf("The file has no rows.")
	}
	size, seen := 0, map[string]string{}
	for i, row := range rows {
		where := fmt.Sprint("line ", row.Line)
		if i > 0 && i == len(rows)-1 && total.MatchString(row.Get("name")) && row.Get("address") == "" {
			remarks = append(remarks, Remark{Where: where, Cause: "It looks like the sheet's total, and is left out."})
			continue
		}
		v, refusal := (&cells{rows: rows[i : i+1], err: row.Err, Options: o}).venue(where, system)
		if refusal != nil {
			remarks = append(remarks, Rejection(where, refusal))
			continue
		}
		if first, repeated := seen[v.Key()]; !repeated {
			seen[v.Key()] = where
		} else if v.ID == "" {
			remarks = append(remarks, Remark{Where: where, Cause: "It has the name and the place of " + first + ", and is passed over."})
		}
		encoded, _ := json.Marshal(v) // it is only text and numbers that were parsed
		if size += len(encoded); batches == nil || len(batches[len(batches)-1].Venues) == batchItems || size > venueBatchBytes {
			batches, size = append(batches, VenueBatch{}), len(encoded)
		}
		last := &batches[len(batches)-1]
		last.Venues = append(last.Venues, v)
	}
	return batches, remarks, err
}

func (c *cells) venue(where string, system geo.System) (Venue, error) {
	words := func(column string, most int) string { return line(c.text(column, most), most) }
	v := Venue{Where: where, ID: c.text("id", 200), Coordinates: system, VenueDetails: events.VenueDetails{
		Name: words("name", 200), Point: geo.Point{Lat: c.degrees("lat", 90, "N", "S"), Lon: c.degrees("lon", 180, "E", "W")},
		Kind: words("kind", 40), City: words("city", 100), Address: words("address", 300), TimeZone: words("time_zone", 64),
		Intro: c.text("intro", 2000), OpeningHours: c.text("opening_hours", 300), AveragePrice: c.price(),
	}}
	switch named := strings.NewReplacer("-", "", " ", "").Replace(strings.ToLower(c.get("coordinates"))); named {
	case "":
	case "wgs84", "gcj02":
		v.Coordinates = geo.System(named)
	default:
		c.fail(problem.ErrInvalid.Withf("coordinates must be wgs84 or gcj02, not %.40q.", c.get("coordinates")))
	}
	if v.Name == "" {
		c.fail(problem.ErrInvalid.Withf("name is empty."))
	}
	if v.AveragePrice > mostAveragePrice {
		c.fail(problem.ErrInvalid.Withf("price is too high to be what one guest spends."))
	}
	return v, c.err
}

// No place is a thousand degrees from anything, so a comma can only be the decimal mark.
var angle = regexp.MustCompile(`^([+-]?)(\d*[.,]?\d+(?:E[+-]?\d+)?)\s*°?\s*([NSEW]?)$`)

// degrees reads an angle with a sign, or with the letter of its side after it.
func (c *cells) degrees(column string, most float64, plus, minus string) float64 {
	parts := angle.FindStringSubmatch(strings.ToUpper(strings.ReplaceAll(norm.NFKC.String(c.get(column)), "−", "-")))
	if parts != nil && (parts[3] == "" || parts[1] == "" && (parts[3] == plus || parts[3] == minus)) {
		if n, err := strconv.ParseFloat(strings.Replace(parts[2], ",", ".", 1), 64); err == nil && n <= most {
			if parts[1] == "-" || parts[3] == minus {
				return -n
			}
			return n
		}
	}
	c.fail(problem.ErrInvalid.Withf("%s must be degrees from -%v to %v, such as 30.2741, not %.40q.", column, most, most, c.get(column)))
	return 0
}
