package events

import (
	"fmt"
	"reflect"
)

// Handlers holds functions of type F by the type of event that they take.
type Handlers[F any] map[string][]F

// Add registers f for the event D or, if D is an interface, for every event that implements it.
func Add[D, F any](h Handlers[F], f F) {
	wanted, found := reflect.TypeFor[D](), false
	for name, k := range kindsByName {
		if k.goType.AssignableTo(wanted) {
			h[name], found = append(h[name], f), true
		}
	}
	if !found {
		panic(fmt.Sprintf("events: %v is not an event", wanted))
	}
}
