package cli

import (
	"crypto/rand"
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
	return &Session{App: s.App, Runner: graph.NewRunner(scratch, s.stages, false), stages: s.stages}
}

// Spending is what a dry run found would be asked of a model.
type Spending struct {
	Judge        string   `json:"judge"`
	Endpoint     string   `json:"endpoint"`
	Requests     int64    `json:"requests"`
	InputTokens  int64    `json:"input_tokens"`
	OutputTokens int64    `json:"output_tokens"`
	Cost         *float64 `json:"cost"`

	Words string `json:"-"` // the same, for people
}

// WouldSend notes spending for PrintPlan.
func (s *Session) WouldSend(spending Spending) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.spending = append(s.spending, spending)
}
