// Package pump feeds a Watermill handler with values that are already in memory. A Watermill router runs
// each message in a goroutine of its own, so order and concurrency are left to whoever sends.
package pump

import (
	"context"
	"errors"

	"github.com/ThreeDotsLabs/watermill"
	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/ThreeDotsLabs/watermill/message/router/middleware"
)

// Send hands one value to the handler and returns the handler's error once it has finished.
type Send[T any] func(T) error

// Run runs source, and routes what it sends through the middleware to handle. A panic in handle is an error.
// Run returns source's error; source must not return before its sends have.
func Run[T any](ctx context.Context, name string, source func(Send[T]) error, handle func(context.Context, T) error, through ...message.HandlerMiddleware) error {
	router, err := message.NewRouter(message.RouterConfig{}, watermill.NopLogger{})
	if err != nil {
		return err
	}
	messages := make(subscriber)
	router.AddMiddleware(keepError[T])
	router.AddMiddleware(through...)
	router.AddMiddleware(middleware.Recoverer)
	router.AddConsumerHandler(name, name, messages, func(m *message.Message) error {
		return handle(m.Context(), parcelOf[T](m).value)
	})

	stopped := make(chan error, 1)
	go func() { stopped <- router.Run(context.WithoutCancel(ctx)) }()
	select {
	case <-router.Running():
	case err := <-stopped:
		return err
	}

	err = source(func(value T) error {
		p := &parcel[T]{value: value}
		m := message.NewMessageWithContext(context.WithValue(ctx, parcelKey{}, p), "", nil)
		messages <- m
		select {
		case <-m.Acked():
		case <-m.Nacked():
		}
		return p.err
	})
	close(messages) // the router stops with its only handler
	return errors.Join(err, <-stopped)
}

type parcel[T any] struct {
	value T
	err   error
}

type parcelKey struct{}

func parcelOf[T any](m *message.Message) *parcel[T] {
	return m.Context().Value(parcelKey{}).(*parcel[T])
}

// keepError carries the cause of a nack back to the sender.
func keepError[T any](next message.HandlerFunc) message.HandlerFunc {
	return func(m *message.Message) ([]*message.Message, error) {
		_, err := next(m)
		parcelOf[T](m).err = err
		return nil, err
	}
}

type subscriber chan *message.Message

func (s subscriber) Subscribe(context.Context, string) (<-chan *message.Message, error) {
	return s, nil
}

func (subscriber) Close() error { return nil }
