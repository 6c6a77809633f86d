package readapi

import (
	"net/http"
	"reflect"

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
	op := api.Operation("POST /file-order", "Put files in playing order", access.Listener, string(access.Listener))
	op.MaxBodyBytes = 4 << 20
	api.Answers(&op, httpapi.JSON, reflect.TypeFor[FileOrder]())
	register(api, op, access.Listener, func(w http.ResponseWriter, _ *Query, in struct{ Body FileList }) error {
		body, err := json.Marshal(FileOrder{natural.Order(in.Body.Files)})
		if err == nil {
			httpapi.Write(w, http.StatusOK, body)
		}
		return err
	})
}
