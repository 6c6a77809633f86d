package readapi

import (
	"net/http"
	"reflect"
	"time"

	"github.com/goccy/go-json"

	"storyhall/internal/access"
	"storyhall/internal/httpapi"
	"storyhall/internal/natural"
)

// FileList is the files of a folder that is about to be uploaded.
type FileList struct {
	Files []natural.File `json:"files" maxItems:"10000"`
}

// FileOrder is the order in which files play.
type FileOrder struct {
	Order []int `json:"order" doc:"Indexes into the files that were sent, first to last"`
}

// FileOrderRoute lets an uploader put files in the order that an import would.
func FileOrderRoute(api *API) {
	compute(api, "POST /file-order", "Put files in playing order", access.Listener, 4<<20, func(_ *Query, in struct{ Body FileList }) (FileOrder, error) {
		return FileOrder{natural.Order(in.Body.Files)}, nil
	})
}

// compute is Get for a query whose body is larger than most.
func compute[I, A any](api *API, route, summary string, least access.Role, maxBodyBytes int64, query func(*Query, I) (A, error)) {
	op := api.Operation(route, summary, least, string(least))
	op.MaxBodyBytes, op.BodyReadTimeout = maxBodyBytes, 5*time.Minute
	api.Answers(&op, httpapi.JSON, reflect.TypeFor[A]())
	register(api, op, least, func(w http.ResponseWriter, q *Query, in I) error {
		answer, err := query(q, in)
		if err = q.Outcome(err); err != nil {
			return err
		}
		body, err := json.Marshal(answer)
		if err == nil {
			httpapi.Write(w, http.StatusOK, body)
		}
		return err
	})
}
