package adapter

import (
	"fmt"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// What a program may spend on one document. Time is CPU time, so that a busy machine changes nothing.
const (
	spareRecords = 200_000 // and one for each byte

	spareMemory    = 512 << 20
	memoryPerInput = 4 // times what the parsed document takes

	silence, silencePerMiB = 3 * time.Second, time.Second // between two records
	total, totalPerMiB     = 8 * time.Second, 5 * time.Second
)

// meter follows a program, for watch to read from another goroutine.
type meter struct {
	watched  bool
	budget   atomic.Pointer[budget] // nil between documents
	progress atomic.Int64
}

type budget struct {
	memory         uint64
	silence, total time.Duration
}

func (m *meter) start(size int) {
	if m.watched {
		scaled := func(perMiB time.Duration) time.Duration { return perMiB * time.Duration(size) >> 20 }
		m.budget.Store(&budget{spareMemory + memoryPerInput*memoryInUse(), silence + scaled(silencePerMiB), total + scaled(totalPerMiB)})
	}
}

func (m *meter) stop() { m.budget.Store(nil) }

// watch returns once the program is over its budget, with the reason.
func (m *meter) watch() string {
	var current *budget
	var progress int64
	var started, progressed time.Duration
	for {
		time.Sleep(10 * time.Millisecond)
		now, used := cpuTime(), memoryInUse()
		if next := m.budget.Load(); next != current {
			current, started, progressed = next, now, now
		}
		if next := m.progress.Load(); next != progress {
			progress, progressed = next, now
		}
		switch {
		case current == nil:
		case used > current.memory:
			return fmt.Sprintf("it takes more memory than the limit of %d MiB", current.memory>>20)
		case now-progressed > current.silence || now-started > current.total:
			return fmt.Sprintf("it has taken %.0f s of CPU time, past the limit for a document of this size, and seems never to end", (now - started).Seconds())
		}
	}
}

func memoryInUse() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() + samples[1].Value.Uint64()
}
