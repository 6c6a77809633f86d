package review

import (
	"fmt"
	"time"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/docket"
	"storyhall/internal/moderation"
	"storyhall/internal/store"
)

// TaskPatience is how long a case may be with the provider, which starts the newest tasks first.
const TaskPatience = 24 * time.Hour

// The provider's part in a case, which is their subject.
const (
	Screen  commands.Effect[struct{}] = "review.screen" // the texts and images
	Submit  commands.Effect[int]      = "review.submit" // one audio file
	Poll    commands.Effect[struct{}] = "review.poll"
	PollDue commands.Timer            = "review.poll"
)

var provided = store.NewDocs[bool](commands.Schema, "moderation") // under events.Site

func init() {
	commands.Fold(func(s *commands.State, _ *events.Event, d events.ModerationSwitched) {
		provided.Put(s, events.Site, d.On)
	})
}

// UseProvider records whether a provider judges content from now on.
func UseProvider(tx *commands.Tx, on bool) error {
	if provided.Get(tx, events.Site) != on {
		tx.Emit(events.Site, events.ModerationSwitched{On: on})
	}
	return nil
}

// Switch is UseProvider for a node that starts.
var Switch = commands.NewMessage("review.switch", UseProvider)

// Begin hands a new case to the provider or, without one, to the moderators.
func Begin(tx *commands.Tx, id string) {
	if c, open := WithProvider(tx, id); open && provided.Get(tx, events.Site) {
		Screen.Request(tx, id, struct{}{})
	} else if open {
		refer(tx, c, docket.Routine, "")
	}
}

// WithProvider returns a case, unless it has ended or gone to the moderators.
func WithProvider(tx *commands.Tx, id string) (docket.Case, bool) {
	c, open := Docket.Cases.Find(tx, id)
	return c, open && c.Place == 0
}

// Report takes the provider's finding on a case's texts and images, and on as many audio files as it has heard.
// Only a clear pass takes the case further.
func Report(tx *commands.Tx, id string, heard int, f moderation.Finding) {
	c, open := WithProvider(tx, id)
	if !open {
		return
	}
	evidence := c.Evidence.Open(tx)
	switch {
	case f.Outcome == moderation.Block:
		reason := worded(evidence.Texts, "The automatic check rejected this (%s).", "未通过自动审核（%s）。")
		conclude(tx, c, fmt.Sprintf(reason, f.Detail))
	case f.Outcome == moderation.Doubt:
		refer(tx, c, docket.Doubted, f.Detail)
	case f.Outcome == moderation.Running && tx.Now.Sub(c.OpenedAt) < TaskPatience:
		AwaitTask(tx, id)
	case f.Outcome != moderation.Pass:
		refer(tx, c, docket.Unjudged, f.Detail)
	case heard >= len(evidence.Audio):
		conclude(tx, c, "")
	default:
		submit(tx, c, heard, evidence.Audio[heard])
	}
}

// submit hands over one audio file. One that the provider does not take needs a moderator, unless the case is exempt.
func submit(tx *commands.Tx, c docket.Case, n int, audio events.Audio) {
	switch unfit := moderation.Unfit(audio); {
	case unfit == "":
		Submit.Request(tx, c.Case, n)
	case c.Exempt:
		Report(tx, c.Case, n+1, moderation.Finding{Outcome: moderation.Pass})
	default:
		refer(tx, c, docket.Unjudged, unfit)
	}
}

// AwaitTask sets the time of the next poll. The longer a task has taken, the less often it is asked after.
func AwaitTask(tx *commands.Tx, id string) {
	age := tx.Now.Sub(Docket.Cases.Get(tx, id).OpenedAt)
	PollDue.Set(tx, id, tx.Now.Add(min(max(age/2, 10*time.Second), 30*time.Minute)))
}
