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
	key, err := StoreSquare(r, a.Media, "avatar.jpg", avatarSide)
	return perform(func(tx *commands.Tx) error { return SetAvatar(tx, key) }), err
}

// StoreSquare makes a public JPEG, with a side in pixels, of a request whose body is an image. It returns its key.
func StoreSquare(r *commands.Request, library *media.Library, name string, side int) (key string, _ error) {
	if err := r.Read(func(*commands.Tx) error { return nil }); err != nil {
		return "", err
	}
	image, err := io.ReadAll(io.LimitReader(r.HTTP.Body, picture.MaxBytes+1))
	if err != nil {
		return "", picture.ErrUnreadable
	}
	squares, err := picture.Squares(r.Context(), image, side)
	if err != nil {
		return "", err
	}
	hash := sha256.Sum256(image)
	key = media.PublicPrefix + ids.New(r.Writer.Now()) + "/" + name
	r.Content, r.Abandoned = ids.Digest(hash[:]), func() { library.Discard(context.WithoutCancel(r.Context()), key) }
	return key, library.PutBytes(r.Context(), key, squares[0])
}

func removeAvatar(tx *commands.Tx, _ struct{}) error { return SetAvatar(tx, "") }
