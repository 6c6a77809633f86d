package readapi

import (
	"bufio"
	"io"
	"net/http"

	"storyhall/internal/access"
	"storyhall/internal/backup"
)

// BackupRoutes serves a backup of the site.
func BackupRoutes(api *API, site backup.Record) {
	Stream(api, "GET /admin/backup", "All that can't be rebuilt, secrets too, as one file for storyhall restore", access.Administrator, "application/x-tar",
		func(w http.ResponseWriter, q *Query, _ None) error {
			answer := &begun{Writer: w}
			out := bufio.NewWriterSize(answer, 64<<10)
			err := site.Archive(q.Context(), out, q.Now)
			if err == nil {
				err = out.Flush()
			}
			if err != nil && answer.yes {
				api.abort(q, err)
			}
			return err
		})
}

// begun knows whether it is too late to answer with a problem.
type begun struct {
	io.Writer
	yes bool
}

func (b *begun) Write(p []byte) (int, error) {
	b.yes = true
	return b.Writer.Write(p)
}
