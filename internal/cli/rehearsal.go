package cli

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"

	"assay/internal/engine/cache"
	"assay/internal/engine/graph"
)

// Rehearsal returns a session in which to run steps only to learn what would follow from them.
// For a dry run, which must leave no trace, it has a cache that goes when the command ends.
func (s *Session) Rehearsal() *Session {
	if !s.Flags.DryRun {
		return s
	}
	dir := filepath.Join(os.TempDir(), "assay-dry-run-"+rand.Text())
	s.AtExit(func() { _ = os.RemoveAll(dir) })
	scratch, _ := cache.At(dir) // only the default place can be missing
	return &Session{App: s.App, Runner: graph.NewRunner(scratch, s.stages, false), stages: s.stages, planned: map[string]bool{}}
}

// WouldSend notes for PrintPlan what a dry run found would be asked of a service.
// People are shown its String, and --json its fields.
func (s *Session) WouldSend(spending fmt.Stringer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.spending = append(s.spending, spending)
}
