package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestCalibrateFindsTheRecordedModelsAgreement(t *testing.T) {
	b := newJudgedBatch(t, "openai")
	cmd := exec.CommandContext(t.Context(), "assay", "calibrate", "--judge", "llm",
		"--labels", filepath.Join(b.data, "labels"), "-d", filepath.Join(b.data, "dataset.yaml"))
	cmd.Env, cmd.Dir = b.env, t.TempDir()
	const want = "171: 154 agreed, 17 disagreed, 0 undecided"
	if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), want) {
		t.Errorf("want %q: %v\n%s", want, err, output)
	}
}
