package projections

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/vault"
)

// ErrBehind says that a view has not caught up with the commands that the read must see.
var ErrBehind = problem.New(http.StatusServiceUnavailable, "views_behind", "The site is catching up. Try again in a moment.")

// Reader is one query's access to the views. Before it reads a projection, it waits for that to reach every command
// that this node has answered. After a failure it finds nothing, so whoever made it must put Err before any answer.
type Reader struct {
	vault.Keyring
	ctx   context.Context
	views *Views
	want  uint64
	err   error
	trail *Trail // where to note what is read, if anywhere
}

// Reader returns a reader that also sees the log up to position, which may be from another node.
func (v *Views) Reader(ctx context.Context, position uint64) *Reader {
	r := &Reader{ctx: ctx, views: v, want: max(position, v.Feed.Due())}
	r.Keyring = v.Vault.Keyring(ctx, r.Fail)
	return r
}

// Context ends when the answer is no longer wanted.
func (r *Reader) Context() context.Context { return r.ctx }

// Err returns the first failure.
func (r *Reader) Err() error { return r.err }

// Fail records a failure.
func (r *Reader) Fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// Source implements store.Reader.
func (r *Reader) Source(schema *store.Schema) store.Source {
	return source{r, r.views.bySchema[schema]}
}

func (r *Reader) await(k *keeper) bool {
	if r.err == nil && k.reached.Get() < r.want {
		ctx, cancel := context.WithTimeout(r.ctx, r.views.Patience)
		defer cancel()
		if k.hurry(); k.reached.Wait(ctx, r.want) != nil {
			r.Fail(ErrBehind)
		}
	}
	return r.err == nil
}

type source struct {
	*Reader
	keeper *keeper
}

func (s source) Doc(key string) []byte {
	return read(s, key, func(g *generation) ([]byte, error) { return g.reads.Get(s.ctx, g.space, key) })
}

func (s source) Members(set string, part store.Range) []string {
	return read(s, set, func(g *generation) ([]string, error) { return g.reads.Members(s.ctx, g.space, set, part) })
}

func read[T any](s source, key string, from func(*generation) (T, error)) (none T) {
	var doubted time.Time
	for s.await(s.keeper) {
		s.trail.note(s.keeper, s.views.stamps.of(s.keeper, key))
		live := s.keeper.live.Load()
		switch value, err := from(live); {
		case err == nil && live.serves(): // else a rebuild has replaced it, and may have dropped it
			return value
		case errors.Is(err, store.ErrMoved):
			if doubted = cmp.Or(doubted, time.Now()); !s.doubt(doubted) {
				s.Fail(ErrBehind)
			}
		case err != nil:
			s.Fail(err)
		}
	}
	return none
}
