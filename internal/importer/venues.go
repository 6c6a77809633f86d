package importer

import (
	"context"
	"fmt"
	"io"
	"os"

	"storyhall/internal/fetch"
	"storyhall/internal/geo"
	"storyhall/internal/source"
)

// RunVenues is Run for files of venues, whose rows are in a system of coordinates unless they name their own.
func (j *Job) RunVenues(ctx context.Context, sources []string, system geo.System) error {
	var sum source.VenueOutcome
	return j.run(ctx, sources, func(name string, o source.Options) error {
		batches, remarks, err := readVenues(ctx, name, system, o)
		if err != nil {
			remarks = append(remarks, source.Rejection("", err))
		}
		if j.take(name, source.Outcome{Remarks: remarks}); len(batches) == 0 {
			return ctx.Err()
		}
		steps := 0
		for _, b := range batches {
			steps += len(b.Venues)
		}
		defer j.showBar(name, steps)()
		for _, b := range batches {
			var out source.VenueOutcome
			if err := insist(ctx, func() error { return j.Site.Call(ctx, "POST /venue-imports", b, &out) }); err != nil {
				return err
			}
			j.take(name, source.Outcome{Remarks: out.Remarks})
			sum.Added, sum.InReview, sum.Known = sum.Added+out.Added, sum.InReview+out.InReview, sum.Known+out.Known
			_ = j.bar.Add(len(b.Venues)) // a bar that can't be drawn stops nothing
		}
		return nil
	}, func() {
		fmt.Fprintf(j.Report, "Added %s; %d there already; %d rejected.\n", count(sum.Added, "venue"), sum.Known, j.rejected)
		if sum.InReview > 0 {
			fmt.Fprintf(j.Report, "In review: %s.\n", count(sum.InReview, "venue"))
		}
	})
}

func readVenues(ctx context.Context, name string, system geo.System, o source.Options) (_ []source.VenueBatch, _ []source.Remark, err error) {
	var file io.ReadCloser
	if fetch.IsURL(name) {
		file, err = fetch.New(nearAsFirst()).Get(ctx, name)
	} else {
		file, err = os.Open(name)
	}
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	return source.ReadVenues(name, file, system, o)
}
