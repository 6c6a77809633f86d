//go:build unix

package local

import (
	"errors"

	"golang.org/x/sync/errgroup"
)

// Programs are what must be on PATH for Engines.
var Programs = []string{"redis-server", "weed", "meilisearch"}

// Engines are all the servers that a site's nodes share.
type Engines struct {
	NATS        *NATS
	Redis, S3   *Process
	Meilisearch *Meilisearch
	rack        *Rack
}

// Engines starts them side by side, with room for that many sites beside the usual one.
func (r *Rack) Engines(sites int) (*Engines, error) {
	var search *Meilisearch
	var start errgroup.Group
	start.Go(func() (err error) { search, err = r.Meilisearch(r.Secret); return err })
	e, err := r.Stores(sites)
	err = errors.Join(err, start.Wait())
	e.Meilisearch = search
	return e, err
}

// Stores is Engines without Meilisearch, for sites that each bring their own.
func (r *Rack) Stores(sites int) (*Engines, error) {
	e := &Engines{rack: r}
	var starts errgroup.Group
	starts.Go(func() (err error) { e.NATS, err = r.NATS(sites); return err })
	starts.Go(func() (err error) { e.Redis, err = r.Redis("redis"); return err })
	starts.Go(func() (err error) { e.S3, err = r.S3(); return err })
	return e, starts.Wait()
}

// Flags returns the flags of a node whose site has that NATS user, Redis database and folder of the bucket.
func (e *Engines) Flags(user string, database int, folder string) []string {
	return []string{
		"--nats", e.NATS.URLs(user), "--redis", e.rack.RedisURL(e.Redis, database), "--s3", e.rack.S3URL(e.S3, folder),
		"--meilisearch", e.Meilisearch.URL, "--meilisearch-key", e.rack.Secret,
	}
}
