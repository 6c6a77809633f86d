package listening_test

import (
	"context"
	"fmt"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/commands/commandstest"
	"storyhall/commands/listening"
	"storyhall/events"
	"storyhall/events/log"
	"storyhall/internal/progress"
	"storyhall/internal/signals"
)

const hourMS = 3_600_000

func withAnn(t *testing.T) *commandstest.Story {
	return commandstest.Given(t).As("ann").Given(commandstest.On("ann", events.UserSignedUp{}))
}

func report(track string, at, position time.Duration) events.Heard {
	return events.Heard{Track: track, Album: "a", PositionMS: position.Milliseconds(), ListenedAt: commandstest.Start.Add(at), Day: "2027-01-31"}
}

func signal(reports ...events.Heard) progress.Signal {
	s := progress.Signal{User: "ann", Since: commandstest.Start}
	for _, r := range reports {
		s = s.With(events.Heard{}, r, hourMS)
	}
	return s
}

func sums(s *commandstest.Story) (saved, plays int, heard time.Duration) {
	for _, e := range s.Since(log.Checkpoint{}) {
		if d, ok := e.Data.(events.ListeningProgressed); ok {
			saved++
			for _, h := range d.Heard {
				if heard += time.Duration(h.HeardMS) * time.Millisecond; h.Play {
					plays++
				}
			}
		}
	}
	return saved, plays, heard
}

func save(s *commandstest.Story, waiting ...progress.Signal) *commandstest.Story {
	return s.When(commandstest.Performing(listening.SaveProgress, waiting))
}

func TestARepeatedSignalCountsOnce(t *testing.T) {
	s := withAnn(t).After(time.Minute)
	first := signal(report("one", 0, 0), report("one", time.Minute, time.Minute))
	save(s, first).Then("listening.progressed")
	save(s.After(time.Hour), first).Then()
	save(s, first.With(events.Heard{}, report("one", 70*time.Second, 70*time.Second), hourMS)).Then("listening.progressed")

	_, plays, heard := sums(s)
	require.Equal(t, 1, plays)
	require.Equal(t, 70*time.Second, heard)
}

func TestTimeHeardCannotBeInflated(t *testing.T) {
	for name, c := range map[string]struct {
		reports []events.Heard
		heard   time.Duration
	}{
		"by a jump":     {[]events.Heard{report("one", 0, 0), report("one", time.Second, time.Hour)}, time.Second},
		"by a pause":    {[]events.Heard{report("one", 0, 0), report("one", time.Minute, time.Second)}, time.Second},
		"by backdating": {[]events.Heard{report("one", -time.Hour, 0), report("one", 0, time.Hour)}, time.Minute},
		"by two at once": {[]events.Heard{
			report("one", 0, 0), report("two", 0, 0), report("one", time.Minute, time.Minute), report("two", time.Minute, time.Minute),
		}, time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			_, _, heard := sums(save(withAnn(t).After(time.Minute), signal(c.reports...)))
			require.Equal(t, c.heard, heard)
		})
	}
}

func TestAnErasedListenerLeavesNoProgress(t *testing.T) {
	save(withAnn(t).Given(commandstest.On("ann", events.PersonErased{})), signal(report("one", 0, 0))).Then()
}

func TestAnHourOfListeningAddsAtMostTwentyEvents(t *testing.T) {
	for _, every := range []time.Duration{time.Second, 15 * time.Second, 90 * time.Second, 201 * time.Second} {
		var flushed []progress.Signal
		synctest.Test(t, func(t *testing.T) {
			buffer := signals.New[string](func(_ context.Context, some []progress.Signal) error {
				flushed = append(flushed, some...)
				return nil
			})
			ctx, stop := context.WithCancel(t.Context())
			go buffer.Run(ctx, slog.New(slog.DiscardHandler)) //nolint:errcheck // its flush can't fail
			for at := time.Duration(0); at < time.Hour; at += every {
				buffer.Update("ann", false, func(s progress.Signal) progress.Signal {
					s.User = "ann"
					return s.With(events.Heard{}, report(fmt.Sprint("track ", int(at.Minutes())), at, at%time.Minute), 60_000)
				})
				time.Sleep(every)
			}
			stop()
		})
		saved, plays, _ := sums(save(withAnn(t), flushed...))
		require.LessOrEqual(t, saved, 20, every)
		require.Equal(t, min(60, int((time.Hour-1)/every)+1), plays, every)
	}
}
