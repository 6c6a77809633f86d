// Package discovery decides about promotions, and about the searches that recommendations go by.
package discovery

import (
	"net/http"
	"slices"
	"time"

	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/problem"
	"storyhall/internal/promotion"
	"storyhall/internal/store"
)

// Routes serves the area's commands.
func Routes(api *commands.API) {
	commands.Handle(api, "POST /admin/promotions", "Promote an album in a category", commands.Administrator, Promote, commands.Creates)
	commands.Perform(api, "DELETE /admin/promotions/{id}", "Cancel a promotion", commands.Administrator, Cancel)
	commands.Perform(api, "DELETE /me/searches", "Clear my searches, and have recommendations forget my listening so far", commands.Listener, Clear)
}

// mostPromotions is how many promotions of one category may be running or to come.
const mostPromotions = 50

// Refusals.
var (
	ErrNoSuchPromotion   = problem.New(http.StatusNotFound, "no_such_promotion", "There is no such promotion.")
	ErrNotInCategory     = problem.New(http.StatusUnprocessableEntity, "not_in_category", "An album can be promoted only in its own category, or in one above that.")
	ErrTooManyPromotions = problem.New(http.StatusConflict, "too_many_promotions", "A category has at most 50 promotions that are running or to come.")
)

var (
	books      = store.NewDocs[promotion.Book](commands.Schema, "promotions")
	promotedIn = store.NewDocs[string](commands.Schema, "promoted-in")
)

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.PromotionBooked) {
		books.Put(s, d.Category, books.Get(s, d.Category).With(e, d))
		promotedIn.Put(s, e.Subject, d.Category)
	})
	commands.Fold(func(s *commands.State, e *events.Event, d events.PromotionCancelled) {
		books.Put(s, d.Category, books.Get(s, d.Category).Without(e.Subject))
		promotedIn.Delete(s, e.Subject)
	})
}

// NewPromotion promotes an album.
type NewPromotion struct {
	Album    string    `json:"album_id" maxLength:"64"`
	Category string    `json:"category_id" required:"false" maxLength:"64" doc:"The album's own by default"`
	Starts   time.Time `json:"starts_at" required:"false" doc:"Now by default"`
	Ends     time.Time `json:"ends_at"`
}

// Promote decides NewPromotion.
func Promote(tx *commands.Tx, c NewPromotion) (commands.Created, error) {
	a, found := catalog.Albums.Find(tx, c.Album)
	if c.Category == "" {
		c.Category = a.Category
	}
	if c.Starts.IsZero() {
		c.Starts = tx.Now
	}
	switch {
	case !found:
		return commands.Created{}, album.ErrNoSuchAlbum
	case !slices.ContainsFunc(catalog.Categories.Path(tx, a.Category), func(above events.Category) bool { return above.ID == c.Category }):
		return commands.Created{}, ErrNotInCategory
	case !c.Ends.After(c.Starts) || !c.Ends.After(tx.Now):
		return commands.Created{}, problem.ErrInvalid.Withf("A promotion must end after it starts, and in the future.")
	case len(books.Get(tx, c.Category).Unfinished(tx.Now)) >= mostPromotions:
		return commands.Created{}, ErrTooManyPromotions
	}
	id := tx.NewID()
	tx.Emit(id, events.PromotionBooked{Album: c.Album, Category: c.Category, Starts: c.Starts.UTC(), Ends: c.Ends.UTC()})
	return commands.Created{ID: id}, nil
}

// OnePromotion names a promotion.
type OnePromotion struct {
	ID string `path:"id" json:"-"`
}

// Cancel ends a promotion early.
func Cancel(tx *commands.Tx, c OnePromotion) error {
	category, found := promotedIn.Find(tx, c.ID)
	if !found {
		return ErrNoSuchPromotion
	}
	tx.Emit(c.ID, events.PromotionCancelled{Category: category})
	return nil
}
