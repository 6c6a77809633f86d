package app

import (
	"context"

	"storyhall/readapi"
)

// FeedFlags are the settings of imports and podcast feeds.
type FeedFlags struct{}

func (s *site) wireFeeds(context.Context) error {
	readapi.FileOrderRoute(s.queries)
	return nil
}
