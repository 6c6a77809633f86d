// Package events is the vocabulary of all that can happen on a site, with its one encoder and decoder.
package events

import (
	"fmt"
	"reflect"
	"time"

	"github.com/goccy/go-json"
)

// Event is one fact in the log. Its position is also its id.
type Event = envelope[any]

type envelope[D any] struct {
	Position    uint64    `json:"position"`
	Type        string    `json:"type"`
	Version     int       `json:"version"`
	Time        time.Time `json:"time"`
	Subject     string    `json:"subject"`
	Actor       string    `json:"actor,omitempty"`     // empty when the site itself acted
	Correlation uint64    `json:"correlation"`         // the event that began this story
	Causation   uint64    `json:"causation,omitempty"` // the event that this one answers
	Data        D         `json:"data"`

	kind int // its kind's number, in this process
}

// An upcaster rewrites an event's data from one version to the next.
type upcaster func(data map[string]json.RawMessage) error

type kind struct {
	name      string
	number    int
	goType    reflect.Type
	upcasters []upcaster
	decode    func(line []byte) (*Event, error)
}

func (k *kind) version() int { return len(k.upcasters) + 1 }

var (
	kindsByName = map[string]*kind{}
	kindsByType = map[reflect.Type]*kind{}
)

// define gives D its name on the wire. Each upcaster raises its version by one.
func define[D any](name string, upcasters ...upcaster) *kind {
	if kindsByName[name] != nil {
		panic("events: two are named " + name)
	}
	number := len(kindsByName)
	k := &kind{name, number, reflect.TypeFor[D](), upcasters, func(line []byte) (*Event, error) {
		var e envelope[D]
		err := json.Unmarshal(line, &e)
		return &Event{e.Position, name, e.Version, e.Time, e.Subject, e.Actor, e.Correlation, e.Causation, e.Data, number}, err
	}}
	kindsByName[name], kindsByType[k.goType] = k, k
	return k
}

// New returns an event of the type and version that data has.
func New(subject string, data any) *Event {
	k := kindsByType[reflect.TypeOf(data)]
	if k == nil {
		panic(fmt.Sprintf("events: %T is not an event", data))
	}
	return &Event{Type: k.name, Version: k.version(), Subject: subject, Data: data, kind: k.number}
}
