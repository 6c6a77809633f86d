package orders

import (
	"cmp"
	"strconv"

	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/order"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/terms"
)

// An order must fit in a commit, so the lines of a large bundle go by their tracks' numbers instead of their titles.
const (
	mostTracks = 3000
	mostTitled = 100
)

func init() {
	Sell("tracks", priceTracks, Kind{
		WalletOnly: true, NoCoupons: true,
		Admit: func(tx *commands.Tx, o *events.OrderPlaced) *problem.Problem {
			return upFront(o, mayHaveTracks(tx, *o))
		},
		Deliver: func(tx *commands.Tx, o order.Order) *problem.Problem {
			if refusal := mayHaveTracks(tx, o.OrderPlaced); refusal != nil {
				return refusal
			}
			d := events.TracksGranted{User: o.Buyer, Album: o.Of}
			for _, line := range o.Lines {
				d.Tracks = append(d.Tracks, line.Item)
			}
			tx.Emit(o.ID, d)
			return nil
		},
		Undo: func(tx *commands.Tx, o order.Order, refund events.RefundRequested) {
			d := events.TracksRevoked{User: o.Buyer, Album: o.Of, Last: len(o.Kept()) == 0}
			for _, line := range refund.Lines {
				d.Tracks = append(d.Tracks, o.Lines[line].Item)
			}
			tx.Emit(o.ID, d)
		},
	})
}

// TracksWish is a wish for a track and those after it.
type TracksWish struct {
	TrackID string `json:"track_id" maxLength:"32" doc:"For tracks: the first"`
	Count   *int   `json:"count,omitempty" minimum:"0" maximum:"100000" doc:"For tracks: how many to buy, passing over free and owned ones. 1 by default; 0 for all the rest, up to 3,000"`
}

func priceTracks(tx *commands.Tx, b Buyer, wish TracksWish) (events.Offer, error) {
	first := catalog.Tracks.Get(tx, wish.TrackID)
	if first.Status != album.Published {
		return events.Offer{}, album.ErrNoSuchTrack
	}
	a, err := onSale(tx, b, first.Album, terms.ByTrack)
	if err != nil {
		return events.Offer{}, err
	}
	count := min(cmp.Or(*cmp.Or(wish.Count, new(1)), mostTracks), mostTracks)
	held, offer := Holding(tx, b.ID, first.Album), events.Offer{Of: first.Album, Title: a.Title, Seller: a.Owner}
	var numbers []int
	for part := (store.Range{After: store.Rank(first.Number, ""), Limit: max(count, 64)}); len(numbers) < count; {
		members := catalog.TrackList.Range(tx, first.Album, part)
		for _, part.After = range members {
			id := store.ID(part.After)
			if len(numbers) == count || held.Has(id) {
				continue
			}
			if t := catalog.Tracks.Get(tx, id); !t.Free && !a.Terms.Opens(t.Number, false) {
				offer.Lines, numbers = append(offer.Lines, events.Line{Item: id, Title: t.Title, Price: a.Terms.Price}), append(numbers, t.Number)
			}
		}
		if len(members) < part.Limit {
			break
		}
	}
	if len(numbers) == 0 {
		return offer, ErrAlreadyOwned
	} else if len(numbers) > mostTitled {
		for i, number := range numbers {
			offer.Lines[i].Title = "#" + strconv.Itoa(number)
		}
	}
	return offer, nil
}

func mayHaveTracks(tx *commands.Tx, o events.OrderPlaced) *problem.Problem {
	held := Holding(tx, o.Buyer, o.Of)
	for _, line := range o.Lines {
		if held.Has(line.Item) {
			return ErrAlreadyOwned
		} else if catalog.Tracks.Get(tx, line.Item).Status != album.Published {
			return ErrNotForSale
		}
	}
	return mayHaveAlbum(tx, o)
}
