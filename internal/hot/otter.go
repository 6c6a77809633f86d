package hot

import (
	"context"

	"github.com/maypok86/otter/v2"
)

type entries interface {
	GetIfPresent(Key) (any, bool)
	Set(Key, any) (any, bool)
	SetIfAbsent(Key, any) (any, bool)
	Invalidate(Key) (any, bool)
	InvalidateAll()
	load(Key, func() (any, error)) (any, error)
	update(Key, func(any) (any, bool)) any
}

type otterEntries struct{ *otter.Cache[Key, any] }

//go:noinline
func newEntries(b Bounds) entries {
	options := new(otter.Options[Key, any])
	if b.Weigh == nil {
		options.MaximumSize = int(b.Most)
	} else {
		options.MaximumWeight = max(b.Most, 1)
		options.Weigher = func(key Key, value any) uint32 { return uint32(len(key.ID) + b.Weigh(value)) }
	}
	if b.Life > 0 {
		options.ExpiryCalculator = otter.ExpiryWriting[Key, any](b.Life)
	}
	return otterEntries{otter.Must(options)}
}

func (o otterEntries) load(key Key, load func() (any, error)) (any, error) {
	return o.Get(context.Background(), key, otter.LoaderFunc[Key, any](func(context.Context, Key) (any, error) { return load() }))
}

func (o otterEntries) update(key Key, change func(any) (any, bool)) any {
	value, _ := o.Compute(key, func(old any, _ bool) (any, otter.ComputeOp) {
		if value, keep := change(old); keep {
			return value, otter.WriteOp
		}
		return nil, otter.InvalidateOp
	})
	return value
}
