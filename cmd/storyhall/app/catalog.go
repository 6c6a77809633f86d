package app

import (
	"context"
	"fmt"

	"storyhall/commands/catalog"
	"storyhall/projections"
	catalogviews "storyhall/projections/catalog"
	"storyhall/readapi"
	"storyhall/web"
)

// CatalogFlags are the settings of the catalogue and its review.
type CatalogFlags struct {
	ReviewFlags `embed:""`
}

func (s *site) wireCatalog(ctx context.Context) error {
	known := projections.NewBloom(catalogviews.Changed)
	s.work(func(ctx context.Context) error { known.Run(ctx, s.views); return nil })
	s.scheduleEverywhere("bloom", "0 4 * * *", func() string { return fmt.Sprintf("It has room for %d albums.", known.Regrow()) })
	s.catalog = readapi.Catalog{Known: known, Media: s.media}

	catalog.Routes(s.commands, catalog.Uploads{Media: s.media})
	s.catalog.Routes(s.queries)
	web.MountCatalog(s.pages, s.catalog)
	s.wireUploads()
	return s.wireReview(ctx)
}
