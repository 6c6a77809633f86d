package readapi

import (
	"crypto/sha256"
	"net/http"
	"reflect"

	"github.com/goccy/go-json"

	"storyhall/internal/httpapi"
	"storyhall/internal/ids"
)

// Encoded is an answer with its JSON, to keep in a cache. Those who share it must not change it.
type Encoded[T any] struct {
	Value T
	body  []byte
	etag  []string // nil for a private answer
}

type encoded interface {
	valueType() reflect.Type
	write(http.ResponseWriter, *http.Request)
}

// Encode encodes an answer. A public one, which is the same for everyone, gets an ETag.
func Encode[T any](value T, public bool) (*Encoded[T], error) {
	body, err := json.Marshal(value)
	e := &Encoded[T]{Value: value, body: body}
	if public {
		e.etag = []string{ETag(body)}
	}
	return e, err
}

// ETag returns the entity tag of some content.
func ETag(content []byte) string {
	hash := sha256.Sum256(content)
	return `"` + ids.Digest(hash[:]) + `"`
}

// Size is about how much memory the answer takes.
func (e *Encoded[T]) Size() int { return 2 * len(e.body) }

func (*Encoded[T]) valueType() reflect.Type { return reflect.TypeFor[T]() }

var revalidate = []string{"no-cache"}

func (e *Encoded[T]) write(w http.ResponseWriter, r *http.Request) {
	if e.etag != nil {
		h := w.Header()
		h["Etag"], h["Cache-Control"] = e.etag, revalidate
		if known := r.Header["If-None-Match"]; known != nil && known[0] == e.etag[0] {
			w.WriteHeader(http.StatusNotModified)
			return
		}
	}
	httpapi.Write(w, http.StatusOK, e.body)
}
