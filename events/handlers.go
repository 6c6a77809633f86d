package events

import (
	"fmt"
	"reflect"
)

// Handlers holds functions of type F by the type of event that they take. Its zero value holds none.
type Handlers[F any] struct{ byKind [][]F }

// Of returns the functions that take an event.
func (h *Handlers[F]) Of(e *Event) []F {
	if e.kind < len(h.byKind) {
		return h.byKind[e.kind]
	}
	return nil
}

// Add registers f for the event D or, if D is an interface, for every event that implements it.
func Add[D, F any](h *Handlers[F], f F) {
	wanted, found := reflect.TypeFor[D](), false
	h.byKind = append(h.byKind, make([][]F, len(kindsByName)-len(h.byKind))...)
	for _, k := range kindsByName {
		if k.goType.AssignableTo(wanted) {
			h.byKind[k.number], found = append(h.byKind[k.number], f), true
		}
	}
	if !found {
		panic(fmt.Sprintf("events: %v is not an event", wanted))
	}
}
