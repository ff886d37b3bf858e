package atomicfile

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// LockName is the file by which processes that change one folder take turns.
const LockName = ".assay.lock"

// Lock waits until no other process has locked the folder.
func Lock(ctx context.Context, dir string) (unlock func(), err error) {
	// NFS grants an exclusive lock only on a file that is open for writing.
	lock := flock.New(filepath.Join(dir, LockName), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot write to %s: %w", dir, err)
	}
	return func() { _ = lock.Close() }, nil
}
