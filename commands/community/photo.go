package community

import (
	"bytes"
	"context"
	"image/jpeg"
	"net/http"
	"time"

	"storyhall/commands"
	"storyhall/commands/identity"
	"storyhall/commands/pictures"
	"storyhall/events"
	"storyhall/internal/ids"
	"storyhall/internal/media"
	"storyhall/internal/picture"
	"storyhall/internal/post"
	"storyhall/internal/problem"
	"storyhall/internal/store"
)

// The steps that delete photos.
const (
	PhotoDue     commands.Timer            = "photo.unused" // its subject is the photo
	DeletePhotos commands.Effect[[]string] = "delete photos"
)

const (
	looseLife                      = 24 * time.Hour // of a photo that is in no post
	largePhotoSide, smallPhotoSide = 1440, 560
)

// ErrNoSuchPhoto refuses a photo that is somebody else's, is in a post already, or has waited too long for one.
var ErrNoSuchPhoto = problem.New(http.StatusNotFound, "no_such_photo", "One of the photos is no longer there to post. Add it again.")

var (
	loose    = store.NewDocs[events.PhotoUploaded](commands.Schema, "loose-photo")
	photosOf = store.NewSets(commands.Schema, "photos") // each user's, loose or posted
)

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.PhotoUploaded) {
		loose.Put(s, e.Subject, d)
		photosOf.Add(s, d.Owner, e.Subject)
	})
	commands.Fold(func(s *commands.State, _ *events.Event, d events.PostWritten) {
		for _, photo := range d.Photos {
			loose.Delete(s, photo.ID)
		}
	})
	commands.Fold(func(s *commands.State, e *events.Event, d events.PhotosReleased) {
		for _, id := range d.Photos {
			loose.Delete(s, id)
			photosOf.Remove(s, e.Subject, id)
		}
	})
}

// Uploaded is a photo that waits for its post.
type Uploaded struct {
	events.Photo
	SmallURL string `json:"small_url"`
}

// uploadPhoto stores the pixels alone, so no place or camera that the file names is kept.
func uploadPhoto(files *media.Library) func(*commands.Request, struct{}) (commands.Decision[Uploaded], error) {
	return func(r *commands.Request, _ struct{}) (commands.Decision[Uploaded], error) {
		image, err := pictures.Read(r, identity.MayPost)
		if err != nil {
			return nil, err
		}
		sizes, err := picture.Wholes(r.Context(), image, largePhotoSide, smallPhotoSide)
		if err != nil {
			return nil, err
		}
		shape, err := jpeg.DecodeConfig(bytes.NewReader(sizes[0]))
		photo := events.Photo{ID: ids.New(r.Writer.Now()), Width: shape.Width, Height: shape.Height}
		large, small := post.PhotoKeys(photo.ID)
		r.Abandoned = func() {
			files.Discard(context.WithoutCancel(r.Context()), large)
			files.Discard(context.WithoutCancel(r.Context()), small)
		}
		for i, key := range []string{large, small} {
			if err == nil {
				err = files.PutBytes(r.Context(), key, sizes[i])
			}
		}
		return func(tx *commands.Tx) (Uploaded, error) {
			KeepPhoto(tx, photo)
			return Uploaded{photo, media.PublicURL(small)}, nil
		}, err
	}
}

// KeepPhoto gives the actor a photo that is in the media store, for a day unless they post it.
func KeepPhoto(tx *commands.Tx, photo events.Photo) {
	tx.Emit(photo.ID, events.PhotoUploaded{Owner: tx.Actor.ID, Width: photo.Width, Height: photo.Height})
	PhotoDue.Set(tx, photo.ID, tx.Now.Add(looseLife))
}

// loosePhotos returns photos of the actor's that are in no post.
func loosePhotos(tx *commands.Tx, wanted []string) (photos []events.Photo, _ error) {
	for _, id := range wanted {
		photo := loose.Get(tx, id)
		if photo.Owner != tx.Actor.ID {
			return nil, ErrNoSuchPhoto
		}
		photos = append(photos, events.Photo{ID: id, Width: photo.Width, Height: photo.Height})
	}
	return photos, nil
}

// ExpirePhoto answers PhotoDue.
func ExpirePhoto(tx *commands.Tx, id string) error {
	if photo, unused := loose.Find(tx, id); unused {
		release(tx, photo.Owner, []string{id})
	}
	return nil
}

func release(tx *commands.Tx, owner string, photos []string) {
	if len(photos) > 0 {
		tx.Emit(owner, events.PhotosReleased{Photos: photos})
	}
}
