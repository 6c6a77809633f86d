package commands

import (
	"fmt"

	"storyhall/events"
	"storyhall/events/log"
)

// In a rush, the state is stored once for several commits, so that what they all change is written once. The log has
// them, so a crash loses nothing.
const (
	rushCommands = 16 // in one commit
	unsavedBytes = 2 << 20
)

// unsaved are the durable commits whose changes to the state are only in memory.
type unsaved struct {
	commits []events.Commit
	bytes   int
}

// add reports whether there is room for more.
func (u *unsaved) add(c events.Commit) bool {
	u.commits, u.bytes = append(u.commits, c), u.bytes+len(c.Body)
	return u.bytes < unsavedBytes
}

// durable returns the end of the last commit.
func (w *Writer) durable() log.Checkpoint {
	if n := len(w.unsaved.commits); n > 0 {
		return w.unsaved.commits[n-1].Checkpoint
	}
	return w.state.At()
}

// forget takes the draft's changes out of the state.
func (w *Writer) forget() {
	w.state.Discard()
	for _, c := range w.unsaved.commits {
		w.state.apply(c.Events...)
	}
	w.unsaved.bytes = unsavedBytes // so that the next time is quick
}

// save stores the state. No draft may have changed it.
func (w *Writer) save() error {
	if len(w.unsaved.commits) == 0 {
		return nil
	}
	to := w.durable()
	w.unsaved = unsaved{}
	if _, err := w.state.Commit(to); err != nil {
		w.state.Discard()
		return fmt.Errorf("store the writer's state: %w", err)
	}
	return nil
}
