// Package promotion is the promotions of each category as events leave them. The writer's state and the views both
// fold with it.
package promotion

import (
	"slices"
	"time"

	"storyhall/events"
)

// Promotion has an album weigh more in a category for a period.
type Promotion struct {
	ID       string    `json:"id"`
	Album    string    `json:"album_id"`
	Category string    `json:"category_id"`
	Starts   time.Time `json:"starts_at"`
	Ends     time.Time `json:"ends_at"`
}

// Book is the promotions of one category, oldest first.
type Book []Promotion

// With returns the book with a new promotion, and without those that had ended by then.
func (b Book) With(e *events.Event, d events.PromotionBooked) Book {
	return append(b.Unfinished(e.Time), Promotion{e.Subject, d.Album, d.Category, d.Starts, d.Ends})
}

// Without returns the book without one promotion.
func (b Book) Without(id string) Book {
	return slices.DeleteFunc(slices.Clone(b), func(p Promotion) bool { return p.ID == id })
}

// Unfinished returns the promotions that run now, or will.
func (b Book) Unfinished(now time.Time) Book {
	return slices.DeleteFunc(slices.Clone(b), func(p Promotion) bool { return !now.Before(p.Ends) })
}

// Albums returns the albums that are promoted now.
func (b Book) Albums(now time.Time) (albums []string) {
	for _, p := range b.Unfinished(now) {
		if !now.Before(p.Starts) {
			albums = append(albums, p.Album)
		}
	}
	return albums
}
