package artifact

import (
	"reflect"
	"sync"

	"assay/internal/sys/digest"
)

// Memo remembers the rows of small tables that were lately written or read. Opening a Parquet
// file costs the same for a few rows as for a thousand, and most tables have several readers.
// Without it a cold evaluate costs 35% more. A nil Memo remembers nothing.
type Memo struct {
	mu         sync.Mutex
	young, old map[memoKey]any // []R
	youngBytes int64
}

type memoKey struct {
	digest digest.Digest
	row    reflect.Type
}

// generationBytes bounds the memory: when a generation is full, the one before it is forgotten.
const generationBytes = 4 * SmallSize

// IsSmall reports whether a table of that many rows and bytes is worth remembering.
func IsSmall(rows int, size int64) bool { return rows <= 4096 && size <= SmallSize }

// Recall returns the rows of the table with that digest. They are shared, and must not be changed.
func Recall[R any](m *Memo, sum digest.Digest) ([]R, bool) {
	if m == nil {
		return nil, false
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	key := memoKey{sum, reflect.TypeFor[R]()}
	rows, ok := m.young[key].([]R)
	if !ok {
		rows, ok = m.old[key].([]R)
	}
	return rows, ok
}

// Remember keeps the rows of a small table, which must not be changed afterwards.
func Remember[R any](m *Memo, sum digest.Digest, size int64, rows []R) {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.young == nil || m.youngBytes > generationBytes {
		m.young, m.old, m.youngBytes = map[memoKey]any{}, m.young, 0
	}
	m.young[memoKey{sum, reflect.TypeFor[R]()}] = rows
	m.youngBytes += size + int64(len(rows))*int64(reflect.TypeFor[R]().Size())
}
