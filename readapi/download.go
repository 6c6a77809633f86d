package readapi

import (
	"maps"
	"net/http"
	"slices"

	"github.com/goccy/go-json"
)

var downloads = map[string]func(*Query) (any, error){}

// Download adds a part to the data that people download about themselves. part answers for q.Actor, with nothing
// sealed left in it. Call it from init.
func Download(name string, part func(q *Query) (any, error)) {
	if downloads[name] != nil {
		panic("readapi: two parts of the download are named " + name)
	}
	downloads[name] = part
}

// DownloadList is Download for every page of one of the caller's lists, such as MyOrders.
func DownloadList[T any](name string, page func(*Query, Paging) (List[T], error)) {
	Download(name, func(q *Query) (any, error) { return everyPage(q, page) })
}

func everyPage[T any](q *Query, page func(*Query, Paging) (List[T], error)) ([]T, error) {
	all := []T{}
	for paging := (Paging{Limit: 100}); ; {
		some, err := page(q, paging)
		if all = append(all, some.Items...); err != nil || some.NextCursor == nil {
			return all, err
		}
		paging.Cursor = *some.NextCursor
	}
}

// downloadMyData gathers every part before it sends any, so that a failure never looks like a whole file.
func downloadMyData(w http.ResponseWriter, q *Query, _ None) error {
	parts := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(downloads)) {
		part, err := downloads[name](q)
		if err = q.Outcome(err); err != nil {
			return err
		}
		parts[name] = part
	}
	body, err := json.MarshalIndent(parts, "", "  ")
	if err == nil {
		w.Header().Set("Content-Disposition", `attachment; filename="my-data.json"`)
		_, _ = w.Write(body) // a client that has left needs no answer
	}
	return err
}
