package main

import (
	"path/filepath"
	"testing"
)

func TestCalibrateFindsTheRecordedModelsAgreement(t *testing.T) {
	b := newJudgedBatch(t, "openai")
	done := b.work.assay("calibrate", "--judge", "llm", "--labels", filepath.Join(b.data, "labels"), "-d", filepath.Join(b.data, "dataset.yaml"))
	says(t, done.stdout, "171: 154 agreed, 17 disagreed, 0 undecided")
}
