package sagas

import (
	"context"

	"storyhall/commands"
	"storyhall/commands/identity"
	"storyhall/commands/review"
	"storyhall/events"
	"storyhall/internal/media"
)

// Erasure: once the account has ended, destroy the key that opens what the log holds of the person.
func init() {
	after[events.PersonErased](review.WithdrawWritings)
	after[events.PersonErased](func(tx *commands.Tx, user string) error {
		identity.DestroyKey.Request(tx, user, struct{}{})
		return nil
	})
}

// HandleErasure runs the effects that delete a person's key and pictures.
func HandleErasure(e *Effects, files media.Store) {
	Handle(e, identity.DestroyKey, Policy{Parallel: 1, Removes: true}, func(ctx context.Context, job Job[struct{}]) (Report, error) {
		return func(tx *commands.Tx) error {
			tx.Emit(job.Subject, events.KeyDestroyed{})
			return nil
		}, e.Writer.Vault.Erase(ctx, job.Subject)
	})
	Handle(e, identity.DiscardAvatars, Policy{Removes: true}, func(ctx context.Context, job Job[[]string]) (Report, error) {
		for _, key := range job.Payload {
			if err := files.Delete(ctx, key); err != nil {
				return nil, err
			}
		}
		return nil, nil
	})
}
