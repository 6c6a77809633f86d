package events

import (
	"time"

	"storyhall/internal/vault"
)

// PromotionBooked has an album weigh more in a category for a period. Its subject is the promotion.
type PromotionBooked struct {
	Album    string    `json:"album"`
	Category string    `json:"category"`
	Starts   time.Time `json:"starts"`
	Ends     time.Time `json:"ends"`
}

// PromotionCancelled ends a promotion early.
type PromotionCancelled struct {
	Category string `json:"category"`
}

// Search is something that a listener searched for.
type Search struct {
	At   time.Time            `json:"at"`
	Text vault.Sealed[string] `json:"text"`
}

// SearchesNoted adds to its subject's searches. One that was noted before has the same time.
type SearchesNoted struct {
	Searches []Search `json:"searches"`
}

// SearchesCleared has recommendations forget what its subject has searched for and heard so far.
type SearchesCleared struct{}

func init() {
	define[PromotionBooked]("promotion.booked")
	define[PromotionCancelled]("promotion.cancelled")
	define[SearchesNoted]("searches.noted")
	define[SearchesCleared]("searches.cleared")
}
