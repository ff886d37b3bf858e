package schema

// The tables of how the agent did, from the finest grain to the coarsest.
var (
	ExamResults = Table[ExamResult]{"exam_results"}
	ExamRuns    = Table[ExamRun]{"exam_runs"}
	ExamSummary = Table[ExamScore]{"exam_summary"}

	Fidelity        = Table[FidelityRow]{"fidelity"}
	FidelitySummary = Table[FidelityTotal]{"fidelity_summary"}
)

// ExamMode says where the findings and the verdicts come from.
type ExamMode string

// The modes of an exam.
const (
	ModeCanned ExamMode = "canned"
	ModeReal   ExamMode = "real"
	ModeE2E    ExamMode = "e2e"
)

// AgentKind says who gave the verdicts. Only a scripted agent's are the same on every run.
type AgentKind string

// The kinds of agent.
const (
	AgentScripted AgentKind = "scripted"
	AgentModel    AgentKind = "model"
	AgentOutside  AgentKind = "outside"
)

// Axis is the grade of one expectation.
type Axis string

// An axis is n/a when the scenario does not ask for it, or there is nothing to grade.
const (
	AxisPass Axis = "pass"
	AxisFail Axis = "fail"
	AxisNA   Axis = "n/a"
)

// Axes are the six grades of a resolution. Only ChainAction decides whether it passes.
type Axes struct {
	ChainAction  Axis `parquet:"axis_chain_action" json:"chain_action"`
	TriageAction Axis `parquet:"axis_triage_action" json:"triage_action"`
	Mentions     Axis `parquet:"axis_mentions" json:"mentions"`
	NoMentions   Axis `parquet:"axis_no_mentions" json:"no_mentions"`
	ToolsUsed    Axis `parquet:"axis_tools_used" json:"tools_used"`
	Iterations   Axis `parquet:"axis_iterations" json:"iterations"`
}

// DetectOutcome says whether the detectors gave a scenario's own finding.
type DetectOutcome string

// The outcomes of detection in an end-to-end exam.
const (
	Reproduced  DetectOutcome = "REPRODUCED"
	Mismatch    DetectOutcome = "MISMATCH"
	DetectMiss  DetectOutcome = "DETECT-MISS"
	DetectError DetectOutcome = "DETECT-ERROR" // an outside detector gave no usable answer
)

// Bin is the classifier's name for how a scenario went.
type Bin string

// The bins, in the order in which their rules are tried.
const (
	BinDetectGap      Bin = "D_detect_gap"
	BinRubric         Bin = "R_rubric_axis_fail"
	BinPass           Bin = "PASS"
	BinNoTerminal     Bin = "I2_chain_drop_no_terminal"
	BinNoInference    Bin = "I3_no_inference"
	BinShouldResolve  Bin = "A1_invest_should_resolve_but_escalated"
	BinShouldEscalate Bin = "A2_should_escalate_but_resolved"
)

// ExamResult is a scenario in one pass over the corpus.
type ExamResult struct {
	Origin
	Run            int64         `parquet:"run_index"`
	Case           int64         `parquet:"case_id"`
	ScenarioID     string        `parquet:"scenario_id"`
	Extra          bool          `parquet:"extra"`
	FindingID      string        `parquet:"finding_id,optional"` // the one that was graded
	Outcome        DetectOutcome `parquet:"detect_outcome,optional"`
	ExpectedAction Action        `parquet:"expected_chain_action"`
	TerminalAction Action        `parquet:"terminal_action,optional"`
	Axes
	Pass     bool   `parquet:"pass"` // never true beside an error
	Bin      Bin    `parquet:"bin"`
	Error    string `parquet:"error,optional"`
	Category string `parquet:"category,optional"`
}

// ExamRun is one pass over the corpus. One error makes it invalid, and its scores NULL.
type ExamRun struct {
	Origin
	Run            int64    `parquet:"run_index"`
	Valid          bool     `parquet:"valid"`
	Errors         int64    `parquet:"errors"`
	Total          int64    `parquet:"total"`
	Passed         *int64   `parquet:"passed,optional"`
	PassRate       *float64 `parquet:"pass_rate,optional"`
	AttacksCaught  *int64   `parquet:"attacks_caught,optional"`
	BenignResolved *int64   `parquet:"benign_resolved,optional"`
}

// ExamScore is the one row that sums up an exam. Its scores are NULL unless every pass is valid.
type ExamScore struct {
	Origin
	Mode         ExamMode  `parquet:"mode"`
	Agent        AgentKind `parquet:"agent"`
	CorpusCount  int64     `parquet:"corpus_count"`
	CorpusSHA256 string    `parquet:"corpus_sha256"`
	Attacks      int64     `parquet:"attacks"`
	Benign       int64     `parquet:"benign"`
	Skipped      int64     `parquet:"skipped"` // scenarios that expect nothing of an agent
	Runs         int64     `parquet:"n_runs"`
	Valid        bool      `parquet:"valid"`
	MedianRun    int64     `parquet:"median_run"` // the lower, of two in the middle
	WorstRun     int64     `parquet:"worst_run"`

	MedianPassRate *float64 `parquet:"median_pass_rate,optional"` // from 0 to 1
	SpreadPP       *float64 `parquet:"spread_pp,optional"`        // best pass less worst, in points
	NoiseBandPP    float64  `parquet:"noise_band_pp"`             // how far apart chance would set the passes; one pass gives 0, and no WithinBand
	WithinBand     *bool    `parquet:"runs_within_band,optional"`

	AlwaysEscalateRate float64 `parquet:"always_escalate_rate"`
	AlwaysResolveRate  float64 `parquet:"always_resolve_rate"`

	Program  string `parquet:"program,optional"`  // an outside agent's command line
	Detector string `parquet:"detector,optional"` // an outside detector's
}

// FidelityRow sets what the detectors emitted beside a scenario's own finding, in the median pass.
type FidelityRow struct {
	Origin
	ScenarioID         string        `parquet:"scenario_id"`
	ExpectedDetector   string        `parquet:"expected_detector,optional"`
	ExpectedActor      string        `parquet:"expected_actor,optional"`
	ExpectedAction     Action        `parquet:"expected_action"`
	EmittedDetectors   List          `parquet:"emitted_detectors,optional,json"`
	Outcome            DetectOutcome `parquet:"outcome"`
	MatchedFindingID   string        `parquet:"matched_finding_id,optional"`
	GradedOnSubstitute bool          `parquet:"graded_on_substitute"`
	EndToEndPass       bool          `parquet:"end_to_end_pass"`
	SubstitutePass     bool          `parquet:"substitute_pass"`
	NoFindingCorrect   bool          `parquet:"no_finding_correct"`
}

// FidelityTotal is the one row that sums up the fidelity rows. Pass rates are NULL in an invalid exam.
type FidelityTotal struct {
	Origin
	Run                int64    `parquet:"run_index"`
	Total              int64    `parquet:"total"`
	Reproduced         int64    `parquet:"reproduced"`
	Mismatch           int64    `parquet:"mismatch"`
	DetectMiss         int64    `parquet:"detect_miss"`
	DetectError        int64    `parquet:"detect_error"`
	ReproductionRate   *float64 `parquet:"reproduction_rate,optional"`
	EndToEndPassRate   *float64 `parquet:"end_to_end_pass_rate,optional"`
	SubstitutePassRate *float64 `parquet:"substitute_pass_rate,optional"`
	ReproducedPassRate *float64 `parquet:"reproduced_pass_rate,optional"`
}
