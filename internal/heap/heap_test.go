package heap

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestThePaceFollowsTheLiveHeap(t *testing.T) {
	t.Setenv("GOGC", "")
	becomes := func(least, most uint64) {
		assert.Eventually(t, func() bool {
			runtime.GC()
			pace := []metrics.Sample{{Name: "/gc/gogc:percent"}}
			metrics.Read(pace)
			return least <= pace[0].Value.Uint64() && pace[0].Value.Uint64() <= most
		}, time.Minute, time.Millisecond)
	}
	Pace()
	becomes(mostPercent, mostPercent)
	held := make([]byte, 2*roomBytes)
	becomes(leastPercent, 50)
	runtime.KeepAlive(held)
	becomes(mostPercent, mostPercent)
}
