package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector sets, after each collection, how far the heap may grow before the next. Go's
// default of doubling collects all the time when the heap is small, and wastes a gigabyte when
// it is large. With that default, compare costs 22% more and a warm evaluate 7%. A user's own GOGC stands.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const least, plenty = 24 << 20, 128 << 20
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	live := max(sample[0].Value.Uint64(), 4<<20) // the runtime reckons with no less
	// New pages cost time as well, so a run earns more room as it goes on.
	room := min(max(live, least, min(sample[1].Value.Uint64()/16, 2*least)), max(live/3, plenty))
	debug.SetGCPercent(int(100 * room / live))
	runtime.AddCleanup(new([32]byte), func(struct{}) { paceCollector() }, struct{}{})
}
