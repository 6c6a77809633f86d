package app

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"

	"storyhall/internal/broker"
	"storyhall/internal/media"
	"storyhall/internal/problem"
)

// CDNFlags put Tencent VOD in front of the audio.
type CDNFlags struct {
	CDN          string   `name:"cdn" placeholder:"URL" help:"Give out audio at this Tencent VOD domain, with key-signed URLs."`
	CDNKey       string   `name:"cdn-key" placeholder:"KEY" help:"The domain's hotlink protection key. Prefer the variable to the flag."`
	CDNReferrers []string `name:"cdn-referrers" placeholder:"DOMAIN" help:"Only pages on these domains may play."`
}

func (s *site) openMedia(ctx context.Context) error {
	hold, err := media.OpenHold(ctx, s.broker)
	if err != nil {
		return err
	}
	files, err := s.openMediaStore(ctx, s.mediaLinks())
	if err == nil && s.NATS != "" && s.S3 == "" {
		files, err = s.soleFolder(ctx, files)
	}
	if err == nil && s.CDN != "" {
		files, err = media.BehindVOD(files, s.CDN, s.CDNKey, s.CDNReferrers)
		err = blame("--cdn, --cdn-key, --cdn-referrers", err)
	}
	if s.S3 != "" {
		files = media.Remote{Store: files, Links: s.mediaLinks()}
	}
	spool := filepath.Join(s.Data, "spool")
	s.media = &media.Library{Store: files, SpoolDir: spool, Room: s.room, Logger: s.logger, Hold: hold}
	s.effects.Hold = hold
	return errors.Join(err, os.RemoveAll(spool), os.MkdirAll(spool, 0o700))
}

func (s *site) openMediaStore(ctx context.Context, links media.Links) (media.Store, error) {
	if s.S3 != "" {
		bucket, err := media.OpenS3(ctx, s.S3, s.S3Public, s.Now)
		return bucket, blame("--s3", err)
	}
	folder := media.Folder{Dir: filepath.Join(s.Data, "media"), Links: links}
	return folder, os.MkdirAll(folder.Dir, 0o700)
}

func (s *site) mediaLinks() media.Links { return media.Links{Signer: s.vault.Signer("media")} }

// soleFolder keeps nodes without S3 from scattering a site's files over their folders: the first to take one owns them all.
func (s *site) soleFolder(ctx context.Context, folder media.Store) (media.Store, error) {
	file := filepath.Join(s.Data, "media-id")
	id, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		id = []byte(rand.Text())
		err = os.WriteFile(file, id, 0o600)
	}
	if err != nil {
		return nil, err
	}
	owner, err := broker.OpenRegister[string](ctx, s.broker, "media")
	return ownedFolder{folder, string(id), owner}, err
}

var errOthersFolder = problem.ErrUnavailable.Withf("This site's files are in another node's folder. Several nodes need --s3.")

type ownedFolder struct {
	media.Store
	id    string
	owner broker.Register[string]
}

func (f ownedFolder) Put(ctx context.Context, key string, file *media.Spooled) error {
	for {
		owner, revision, err := f.owner.Get(ctx)
		switch {
		case err != nil:
			return tryAgain(err)
		case owner == f.id:
			return f.Store.Put(ctx, key, file)
		case owner != "":
			return errOthersFolder
		}
		if _, err := f.owner.Swap(ctx, revision, f.id); err != nil && !broker.WrongSequence(err) {
			return tryAgain(err)
		}
	}
}

// Keys keeps a backup or a move from taking an empty folder for all of the site's files.
func (f ownedFolder) Keys(ctx context.Context) iter.Seq2[string, error] {
	owner, _, err := f.owner.Get(ctx)
	if err == nil && owner != "" && owner != f.id {
		err = errOthersFolder
	}
	if err != nil {
		return func(yield func(string, error) bool) { yield("", tryAgain(err)) }
	}
	return f.Store.Keys(ctx)
}
