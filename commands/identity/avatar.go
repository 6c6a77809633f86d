package identity

import (
	"storyhall/commands"
	"storyhall/commands/pictures"
)

const avatarSide = 320

// uploadAvatar stores the pixels alone, at an address that only its owner learns before it has passed review.
func (a Accounts) uploadAvatar(r *commands.Request, _ struct{}) (commands.Decision[commands.Done], error) {
	key, err := pictures.StoreSquare(r, a.Media, "avatar.jpg", avatarSide)
	return perform(func(tx *commands.Tx) error { return SetAvatar(tx, key) }), err
}

func removeAvatar(tx *commands.Tx, _ struct{}) error { return SetAvatar(tx, "") }
