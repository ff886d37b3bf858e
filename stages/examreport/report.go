package examreport

import (
	"assay/internal/exam/report"
	"assay/schema"
)

// reportFile is report.json. A score that an error has voided is null.
type reportFile struct {
	Version            int              `json:"version"`
	Mode               schema.ExamMode  `json:"mode"`
	Agent              schema.AgentKind `json:"agent"`
	Models             []string         `json:"models"`
	Program            string           `json:"program,omitempty"`
	Detector           string           `json:"detector,omitempty"`
	Selection          string           `json:"selection,omitempty"`
	Note               string           `json:"note"`
	CorpusCount        int64            `json:"corpus_count"`
	CorpusSHA256       string           `json:"corpus_sha256"`
	Valid              bool             `json:"valid"`
	MedianPassRate     *float64         `json:"median_pass_rate"`
	NoiseBandPP        *float64         `json:"noise_band_pp"`
	RunsWithinBand     *bool            `json:"runs_within_band"`
	Attacks            int64            `json:"attacks"`
	Benign             int64            `json:"benign"`
	Skipped            int64            `json:"skipped"`
	AlwaysEscalateRate float64          `json:"always_escalate_rate"`
	AlwaysResolveRate  float64          `json:"always_resolve_rate"`
	ReproducedPassRate *float64         `json:"reproduced_pass_rate"`
	DetectFidelity     *detectFidelity  `json:"detect_fidelity"`
	Classifier         classifier       `json:"classifier"`
	Runs               []pass           `json:"runs"`
}

type pass struct {
	Index          int64    `json:"index"`
	Valid          bool     `json:"valid"`
	Errors         int64    `json:"errors"`
	Passed         *int64   `json:"passed"`
	Total          int64    `json:"total"`
	PassRate       *float64 `json:"pass_rate"`
	AttacksCaught  *int64   `json:"attacks_caught"`
	BenignResolved *int64   `json:"benign_resolved"`
	Results        []result `json:"results"`
}

// result describes the finding that was graded.
type result struct {
	ScenarioID     string        `json:"scenario_id"`
	RelPath        string        `json:"rel_path"`
	Extra          bool          `json:"extra"`
	FindingID      string        `json:"finding_id"`
	Category       string        `json:"category"`
	Difficulty     string        `json:"difficulty"`
	TerminalAction schema.Action `json:"terminal_action"`
	ExpectedAction schema.Action `json:"expected_chain_action"`
	TerminalReason string        `json:"terminal_reason"`
	Alert          string        `json:"alert,omitempty"`
	ForceEscalated bool          `json:"force_escalated"`
	RouteID        string        `json:"route_id"`
	ModelCalls     *int64        `json:"model_calls"`
	WallMillis     int64         `json:"wall_millis"`
	FullChain      []link        `json:"full_chain"`
	Structural     schema.Axes   `json:"structural"`
	Pass           bool          `json:"pass"`
	Error          string        `json:"error,omitempty"`
}

type link struct {
	Seq   int64  `json:"seq"`
	Model string `json:"model"`
	Reply string `json:"reply"`
	Err   string `json:"err"`
}

type classifier struct {
	Run         int64                 `json:"run"`
	Counts      map[schema.Bin]int    `json:"counts"`
	PerScenario map[string]schema.Bin `json:"per_scenario"`
}

type detectFidelity struct {
	Run                int64         `json:"run"`
	Total              int64         `json:"total"`
	Reproduced         int64         `json:"reproduced"`
	Mismatch           int64         `json:"mismatch"`
	DetectMiss         int64         `json:"detect_miss"`
	DetectError        int64         `json:"detect_error,omitzero"`
	ReproductionRate   *float64      `json:"reproduction_rate"`
	EndToEndPassRate   *float64      `json:"end_to_end_pass_rate"`
	SubstitutePassRate *float64      `json:"substitute_pass_rate"`
	Rows               []fidelityRow `json:"rows"`
}

type fidelityRow struct {
	ScenarioID         string               `json:"scenario_id"`
	ExpectedDetector   string               `json:"expected_detector"`
	ExpectedActor      string               `json:"expected_actor"`
	ExpectedAction     schema.Action        `json:"expected_action"`
	EmittedDetectors   []string             `json:"emitted_detectors"`
	Outcome            schema.DetectOutcome `json:"outcome"`
	MatchedFindingID   string               `json:"matched_finding_id"`
	GradedOnSubstitute bool                 `json:"graded_on_substitute"`
	EndToEndPass       bool                 `json:"end_to_end_pass"`
	SubstitutePass     bool                 `json:"substitute_pass"`
	NoFindingCorrect   bool                 `json:"no_finding_correct"`
}

func reportOf(exam report.Exam, fidelity []schema.FidelityRow, w work) reportFile {
	s := exam.Score
	r := reportFile{
		Version: 1, Mode: s.Mode, Agent: s.Agent, Models: exam.Setup.Models.Items(), Note: exam.Note(),
		CorpusCount: s.CorpusCount, CorpusSHA256: s.CorpusSHA256, Valid: s.Valid,
		MedianPassRate: s.MedianPassRate, RunsWithinBand: s.WithinBand,
		Attacks: s.Attacks, Benign: s.Benign, Skipped: s.Skipped, AlwaysEscalateRate: s.AlwaysEscalateRate, AlwaysResolveRate: s.AlwaysResolveRate,
		Classifier: classifier{Run: s.WorstRun}, Program: s.Program, Detector: s.Detector, Selection: exam.Corpus.Selection,
	}
	if s.WithinBand != nil {
		r.NoiseBandPP = &s.NoiseBandPP
	}
	r.Classifier.PerScenario, r.Classifier.Counts = exam.Bins()
	for _, total := range exam.Fidelity {
		r.DetectFidelity, r.ReproducedPassRate = fidelityOf(total, fidelity), total.ReproducedPassRate
	}
	results := map[int64][]result{}
	for _, row := range exam.Results {
		results[row.Run] = append(results[row.Run], w.result(row))
	}
	for _, run := range exam.Runs {
		r.Runs = append(r.Runs, pass{
			Index: run.Run, Valid: run.Valid, Errors: run.Errors, Passed: run.Passed, Total: run.Total, PassRate: run.PassRate,
			AttacksCaught: run.AttacksCaught, BenignResolved: run.BenignResolved, Results: results[run.Run],
		})
	}
	return r
}

func fidelityOf(t schema.FidelityTotal, rows []schema.FidelityRow) *detectFidelity {
	f := &detectFidelity{
		Run: t.Run, Total: t.Total, Reproduced: t.Reproduced, Mismatch: t.Mismatch, DetectMiss: t.DetectMiss, DetectError: t.DetectError,
		ReproductionRate: t.ReproductionRate, EndToEndPassRate: t.EndToEndPassRate, SubstitutePassRate: t.SubstitutePassRate,
	}
	for _, row := range rows {
		f.Rows = append(f.Rows, fidelityRow{
			ScenarioID: row.ScenarioID, ExpectedDetector: row.ExpectedDetector, ExpectedActor: row.ExpectedActor, ExpectedAction: row.ExpectedAction,
			EmittedDetectors: row.EmittedDetectors.Items(), Outcome: row.Outcome, MatchedFindingID: row.MatchedFindingID,
			GradedOnSubstitute: row.GradedOnSubstitute, EndToEndPass: row.EndToEndPass, SubstitutePass: row.SubstitutePass,
			NoFindingCorrect: row.NoFindingCorrect,
		})
	}
	return f
}
