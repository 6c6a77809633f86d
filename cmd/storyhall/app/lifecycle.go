package app

import (
	"context"
	"errors"
	"slices"
)

// lifecycle stops the parts of a site in the reverse of the order in which they started.
type lifecycle struct {
	lasting context.Context
	stopAll context.CancelFunc
	stops   []func() error
}

// begin returns a context that also ends when any part fails.
func (l *lifecycle) begin(ctx context.Context) context.Context {
	l.lasting = context.WithoutCancel(ctx)
	ctx, l.stopAll = context.WithCancel(ctx)
	return ctx
}

// start runs a part until its turn to stop.
func (l *lifecycle) start(run func(context.Context) error) {
	ctx, cancel := context.WithCancel(l.lasting)
	done := make(chan error, 1)
	go func() {
		err := run(ctx)
		if err != nil {
			l.stopAll()
		}
		done <- err
	}()
	l.atEnd(func() error { cancel(); return <-done })
}

func (l *lifecycle) atEnd(stop func() error) { l.stops = append(l.stops, stop) }

func (l *lifecycle) end() (err error) {
	l.stopAll()
	for _, stop := range slices.Backward(l.stops) {
		err = errors.Join(err, stop())
	}
	return err
}
