package visits_test

import (
	"context"
	"log/slog"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/require"

	"storyhall/events"
	"storyhall/internal/vault/vaulttest"
	"storyhall/internal/visits"
)

func TestAMillionVisitorsOnTwoNodesAreCountedWithinTwoPercent(t *testing.T) {
	const visitors, day = 1_000_000, "2027-01-31"
	var merged visits.Day
	var figures visits.Figures
	signer := vaulttest.New(t).Signer("visitor")
	for _, seen := range [][2]int{{0, 550_000}, {450_000, visitors}} {
		node := visits.NewCounter(signer, func(_ context.Context, d events.VisitsCounted) (err error) {
			for _, tally := range append(d.Tallies, d.Tallies...) { // as when the first save's answer was lost
				require.Less(t, len(tally.Sketch), 80<<10)
				figures, err = merged.Merge(tally)
				require.NoError(t, err)
			}
			return nil
		})
		for i := seen[0]; i < seen[1]; i++ {
			node.Count(day, netip.AddrFrom4([4]byte{10, byte(i >> 16), byte(i >> 8), byte(i)}).String(), events.Site)
		}
		stopped, stop := context.WithCancel(t.Context())
		stop()
		require.NoError(t, node.Run(stopped, slog.Default()))
	}
	require.EqualValues(t, 1_100_000, figures.Views)
	require.InEpsilon(t, visitors, figures.Visitors, 0.02)
	t.Logf("%d visitors were counted as %d", visitors, figures.Visitors)
}
