package seating

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"math"
	"reflect"
	"regexp"
	"strings"
	"unicode/utf8"
)

// maxValues bounds the memory that decoding takes. A seat is about seven values.
const maxValues = 12 * MaxSeats

type pretixPlan struct {
	Name       string
	Categories []struct {
		Name  word
		Color string
	}
	Zones []struct {
		Name     word
		Position spot
		Rows     []pretixRow
		Areas    []pretixArea
	}
}

type pretixRow struct {
	Number    word   `json:"row_number"`
	Label     string `json:"row_label"`
	SeatLabel string `json:"seat_label"`
	Position  spot
	Seats     []struct {
		GUID     word `json:"seat_guid"`
		Number   word `json:"seat_number"`
		Category word
		Position *spot
		Radius   float64
	}
}

type pretixArea struct {
	Shape, Color string
	Border       string `json:"border_color"`
	Position     spot
	Rotation     float64
	Rectangle    struct{ Width, Height float64 }
	Circle       struct{ Radius float64 }
	Ellipse      struct{ Radius spot }
	Polygon      struct{ Points []spot }
	Text         struct {
		Text, Color string
		Size        float64
		Position    spot
	}
}

// word is a string, which plans written by a script often give as a number.
type word string

func (w *word) UnmarshalJSON(data []byte) error {
	text := string(data)
	if data[0] != '-' && (data[0] < '0' || data[0] > '9') {
		text = ""
		if err := json.Unmarshal(data, &text); err != nil {
			return err
		}
	}
	*w = word(strings.TrimSpace(text))
	return nil
}

// Parse reads a plan in the format of pretix. A seat's id is its seat_guid, with ~2, ~3 … added where that repeats.
func Parse(file []byte) (*Plan, error) {
	given, err := decode(file)
	if err != nil {
		return nil, err
	}
	d := draft{Plan: Plan{Name: oneLine(given.Name)}}
	for _, category := range given.Categories {
		if _, err := d.category(string(category.Name), color(category.Color)); err != nil {
			return nil, err
		}
	}
	for _, zone := range given.Zones {
		for _, row := range zone.Rows {
			if err := d.addRow(string(zone.Name), zone.Position, row); err != nil {
				return nil, err
			}
		}
		for _, area := range zone.Areas {
			if err := d.addArea(zone.Position, area); err != nil {
				return nil, err
			}
		}
	}
	return d.finish()
}

// Read is Parse for a file that is on its way.
func Read(from io.Reader) (*Plan, error) {
	file, err := io.ReadAll(io.LimitReader(from, MaxFileBytes+1))
	if err != nil {
		return nil, ErrPlan.Withf("The file did not arrive whole.")
	}
	return Parse(file)
}

var jsonKinds = map[reflect.Kind]string{reflect.Float64: "a number", reflect.String: "a string", reflect.Slice: "a list", reflect.Struct: "an object"}

func decode(file []byte) (given pretixPlan, err error) {
	if len(file) > MaxFileBytes || bytes.Count(file, []byte(",")) > maxValues {
		return given, ErrPlan.Withf("The plan is too large: it may have %d MB and %d seats at most.", MaxFileBytes>>20, MaxSeats)
	}
	if !utf8.Valid(file) {
		return given, ErrPlan.Withf("The plan is not in UTF-8. Save it again in that encoding.")
	}
	file = bytes.TrimPrefix(file, []byte("\ufeff"))
	err = json.Unmarshal(file, &given)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(file[:min(int(syntax.Offset), len(file))], []byte("\n"))
		return given, ErrPlan.Withf("The plan is not JSON, or is cut short: %v on line %d.", syntax, line)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return given, ErrPlan.Withf("The plan's %s must be %s, and is this: %.30s.", strings.ToLower(wrong.Field), jsonKinds[wrong.Type.Kind()], wrong.Value)
	}
	if err != nil || given.Zones == nil {
		return given, ErrPlan.Withf("This is not a seating plan in the pretix format, which is an object with zones, rows and seats.")
	}
	return given, nil
}

func (d *draft) addRow(zone string, origin spot, given pretixRow) error {
	name := string(given.Number)
	row := draftRow{Row: Row{Zone: zone, Name: name, Label: strings.Replace(given.Label, "%s", name, 1), SeatLabel: given.SeatLabel}}
	for i, seat := range given.Seats {
		if seat.Number == "" || seat.Position == nil || seat.Category == "" {
			return ErrPlan.Withf("Seat %d of row %.20q lacks its seat_number, position or category.", i+1, name)
		}
		category, err := d.category(string(seat.Category), "")
		if err != nil {
			return err
		}
		id := cmp.Or(string(seat.GUID), name+"-"+string(seat.Number))
		row.seats = append(row.seats, draftSeat{id, string(seat.Number), category, origin.plus(given.Position).plus(*seat.Position)})
		row.Radius = max(row.Radius, round(cmp.Or(seat.Radius, seatRadius)), 1)
	}
	return d.add(row)
}

var stageCaption = regexp.MustCompile(`(?i)^(the|main)?(stage|screen|舞台|舞臺|银幕|bühne|scène|escenario|podium|palco|panggung)$`)

func (d *draft) addArea(origin spot, given pretixArea) error {
	if len(d.Areas) == maxAreas || len(given.Polygon.Points) > maxCorners {
		return ErrPlan.Withf("A plan may have %d drawings at most, each of %d corners at most.", maxAreas, maxCorners)
	}
	at := origin.plus(given.Position)
	area := Area{
		Shape: given.Shape, At: at.point(), Rotation: round(given.Rotation), Color: color(given.Color), Border: color(given.Border),
		Text: oneLine(given.Text.Text), TextAt: given.Text.Position.point(), TextSize: round(given.Text.Size), TextColor: color(given.Text.Color),
	}
	switch given.Shape {
	case "rectangle":
		area.Size = spot{given.Rectangle.Width, given.Rectangle.Height}.point()
	case "circle":
		area.Shape, area.Size = "ellipse", spot{given.Circle.Radius, given.Circle.Radius}.point()
	case "ellipse":
		area.Size = given.Ellipse.Radius.point()
	case "polygon":
		for _, corner := range given.Polygon.Points {
			area.Corners = append(area.Corners, corner.point())
		}
	default:
		area.Shape = "text"
	}
	if d.stage == nil && stageCaption.MatchString(strings.ReplaceAll(area.Text, " ", "")) {
		sin, cos := math.Sincos(float64(area.Rotation) * math.Pi / 180)
		x, y := float64(area.TextAt.X), float64(area.TextAt.Y)
		d.stage = new(at.plus(spot{x*cos - y*sin, x*sin + y*cos}))
	}
	d.Areas = append(d.Areas, area)
	return nil
}

// oneLine tidies text that is only shown, and so is not worth a refusal.
func oneLine(text string) string {
	letters := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' }), " "))
	return string(letters[:min(len(letters), maxNameLetters)])
}

var cssColor = regexp.MustCompile(`^(#[0-9a-fA-F]{3,8}|[a-zA-Z]{3,20})$`)

func color(given string) string { return cssColor.FindString(strings.TrimSpace(given)) }
