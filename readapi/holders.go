package readapi

import (
	"storyhall/events"
	"storyhall/projections/shows"
)

// Holder is an identity that the caller has saved, with most of its number hidden.
type Holder struct {
	ID string `json:"id"`
	events.Identity
}

// MyHolders lists them all, oldest first.
func MyHolders(q *Query, _ None) (List[Holder], error) {
	all := List[Holder]{Items: []Holder{}}
	for _, id := range shows.Tables.Saved.Get(q, q.Actor.ID) {
		if identity := shows.Tables.MaskedHolder(q, q, id); identity != nil {
			all.Items = append(all.Items, Holder{id, *identity})
		}
	}
	return all, nil
}

func init() {
	Download("ticket_holders", func(q *Query) (any, error) {
		all := []events.Identity{}
		for _, id := range shows.Tables.Saved.Get(q, q.Actor.ID) {
			all = append(all, shows.Tables.Holders.Get(q, id).Identity.Open(q))
		}
		return all, nil
	})
}
