// Package pictures prepares the commands whose body is an image, in any area.
package pictures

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

// Body documents the body that Read reads.
var Body = commands.Takes("image/*", &huma.Schema{Type: huma.TypeString, Format: "binary", Description: "JPEG, PNG, WebP or GIF, up to 20 MiB"})

// Read returns a request's image, by which a repeat of it is then known. It reads nothing unless the route's rule
// admits the caller and the checks pass.
func Read(r *commands.Request, checks ...func(*commands.Tx) error) ([]byte, error) {
	err := r.Read(func(tx *commands.Tx) error {
		for _, check := range checks {
			if err := check(tx); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	image, err := io.ReadAll(io.LimitReader(r.HTTP.Body, picture.MaxBytes+1))
	if err != nil {
		return nil, picture.ErrUnreadable
	}
	hash := sha256.Sum256(image)
	r.Content = ids.Digest(hash[:])
	return image, nil
}

// StoreSquare makes a public JPEG, with a side in pixels, of a request's image. It returns its key.
func StoreSquare(r *commands.Request, library *media.Library, name string, side int) (key string, _ error) {
	image, err := Read(r)
	if err != nil {
		return "", err
	}
	squares, err := picture.Squares(r.Context(), image, side)
	if err != nil {
		return "", err
	}
	key = media.PublicPrefix + ids.New(r.Writer.Now()) + "/" + name
	r.Abandoned = func() { library.Discard(context.WithoutCancel(r.Context()), key) }
	return key, library.PutBytes(r.Context(), key, squares[0])
}
