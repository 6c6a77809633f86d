package shows

import (
	"storyhall/commands"
	"storyhall/commands/community"
	"storyhall/internal/access"
	"storyhall/internal/show"
)

// Target is a show as people rate it and post about it.
var Target = community.Register(community.Kind{Name: "show", Owner: func(tx *commands.Tx, id string) (string, error) {
	if s, found := Tables.Shows.Find(tx, id); s.Public() || found && (tx.Actor.Owns(s.Owner) || tx.Actor.Is(access.Moderator)) {
		return s.Owner, nil
	}
	return "", show.ErrNoSuchShow
}})
