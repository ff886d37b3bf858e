package gradedetect

import "assay/schema"

// report is detection.json.
type report struct {
	Version      int                  `json:"version"`
	CorpusCount  int64                `json:"corpus_count"`
	CorpusSHA256 string               `json:"corpus_sha256"`
	Selection    string               `json:"selection,omitempty"`
	Detector     string               `json:"detector,omitempty"`
	Families     []schema.FamilyScore `json:"families"`
	Rows         []row                `json:"rows"`
	Totals       totals               `json:"totals"`
}

type row struct {
	ScenarioID  string   `json:"scenario_id"`
	MustFire    []string `json:"must_fire"`
	MustNotFire []string `json:"must_not_fire"`
	Emitted     []string `json:"emitted"`
	Pass        bool     `json:"pass"`
	Extra       bool     `json:"extra"`
	TrackedMiss bool     `json:"tracked_miss,omitzero"`
	Error       string   `json:"error,omitempty"`
}

type totals struct {
	Labeled        int64  `json:"labeled"`
	Unlabeled      int64  `json:"unlabeled"`
	Passed         int64  `json:"passed"`
	Failed         int64  `json:"failed"`
	TrackedMisses  int64  `json:"tracked_misses"`
	Errors         int64  `json:"errors"`
	AlertsOnBenign *int64 `json:"alerts_on_benign"`
	NeverFiring    *int64 `json:"never_firing_passed"`
}

func reportOf(corpus schema.Corpus, grades []schema.DetectionGrade, families []schema.FamilyScore, t schema.DetectionTotal) report {
	r := report{
		Version: 1, CorpusCount: t.CorpusCount, CorpusSHA256: t.CorpusSHA256, Selection: corpus.Selection, Detector: t.Detector, Families: families,
		Totals: totals{t.Labeled, t.Unlabeled, t.Passed, t.Failed, t.TrackedMisses, t.Errors, t.AlertsOnBenign, t.NeverFiring},
	}
	for _, g := range grades {
		r.Rows = append(r.Rows, row{g.ScenarioID, g.MustFire.Items(), g.MustNotFire.Items(), g.Emitted.Items(), g.Pass, g.Extra, g.TrackedMiss, g.Error})
	}
	return r
}
