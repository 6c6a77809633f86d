package identity

import (
	"context"
	"crypto/sha256"
	"io"

	"github.com/danielgtaylor/huma/v2"

	"storyhall/commands"
	"storyhall/internal/ids"
	"storyhall/internal/media"
	"storyhall/internal/picture"
)

const avatarSide = 320

var avatarBody = commands.Takes("image/*", &huma.Schema{Type: huma.TypeString, Format: "binary", Description: "JPEG, PNG, WebP or GIF, up to 20 MiB"})

// uploadAvatar stores the pixels alone, at an address that only its owner learns before it has passed review.
func (a Accounts) uploadAvatar(r *commands.Request, _ struct{}) (commands.Decision[commands.Done], error) {
	if err := r.Read(func(*commands.Tx) error { return nil }); err != nil {
		return nil, err
	}
	image, err := io.ReadAll(io.LimitReader(r.HTTP.Body, picture.MaxBytes+1))
	if err != nil {
		return nil, picture.ErrUnreadable
	}
	squares, err := picture.Squares(r.Context(), image, avatarSide)
	if err != nil {
		return nil, err
	}
	hash := sha256.Sum256(image)
	key := media.PublicPrefix + ids.New(a.Writer.Now()) + "/avatar.jpg"
	r.Content, r.Abandoned = ids.Digest(hash[:]), func() { a.Media.Discard(context.WithoutCancel(r.Context()), key) }
	return perform(func(tx *commands.Tx) error { return SetAvatar(tx, key) }), a.Media.PutBytes(r.Context(), key, squares[0])
}

func removeAvatar(tx *commands.Tx, _ struct{}) error { return SetAvatar(tx, "") }
