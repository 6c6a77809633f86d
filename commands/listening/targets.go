package listening

import (
	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/commands/community"
	"storyhall/commands/orders"
	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/terms"
)

// What listeners comment on, rate and mark.
var (
	Albums = community.Register(community.Kind{Name: "album", Owner: albumOwner})
	Tracks = community.Register(community.Kind{Name: "track", Owner: trackOwner})
)

// albumOwner returns the owner of an album that the caller may see.
func albumOwner(tx *commands.Tx, id string) (string, error) {
	a, found := catalog.Albums.Find(tx, id)
	standing := terms.Standing{Holding: orders.Holding(tx, tx.Actor.ID, id), Staff: a.EditedBy(tx.Actor) || tx.Actor.Is(access.Moderator)}
	if !found || !a.Shows(standing) {
		return "", album.ErrNoSuchAlbum
	}
	return a.Owner, nil
}

// trackOwner returns the owner of a released track that the caller may see.
func trackOwner(tx *commands.Tx, id string) (string, error) {
	t := catalog.Tracks.Get(tx, id)
	owner, err := albumOwner(tx, t.Album)
	if err != nil || t.Status != album.Published {
		return "", album.ErrNoSuchTrack
	}
	return owner, nil
}

// known refuses an id that is no album's.
func known(tx *commands.Tx, id string) error {
	if !catalog.Albums.Has(tx, id) {
		return album.ErrNoSuchAlbum
	}
	return nil
}
