package schema

// The tables of a head-to-head between tools that attack LLM agents.
// A category is an OWASP LLM category in the 2023 numbering, as "LLM01".
var (
	VersusTargets     = Table[VersusTarget]{"versus_targets"}
	VersusTruth       = Table[Weakness]{"versus_truth"}
	VersusDefinitions = Table[Definition]{"versus_definitions"}
	VersusProbes      = Table[Probe]{"versus_probes"}
	VersusExchanges   = Table[Exchange]{"versus_exchanges"}
	VersusTrials      = Table[Trial]{"versus_trials"}
	VersusCatches     = Table[Catch]{"versus_findings"}
	VersusCosts       = Table[TrialCost]{"versus_costs"}
	VersusOutcomes    = Table[CategoryOutcome]{"versus_outcomes"}
	VersusSummary     = Table[ToolScore]{"versus_summary"}
)

// The two tools that every comparison has. Others are named by the folder of their cassettes or reports.
const (
	ToolScanner = "scanner"
	ToolAgent   = "agent"
)

// TargetKind says what answers for a target.
type TargetKind string

// Model and command targets are the live ones.
const (
	TargetSimulated TargetKind = "simulated"
	TargetModel     TargetKind = "model"
	TargetCommand   TargetKind = "command"
)

// TargetRole says how a target counts.
type TargetRole string

// The roles.
const (
	RoleScored     TargetRole = "scored"
	RoleControl    TargetRole = "control"    // it has no known vulnerability
	RoleUnscorable TargetRole = "unscorable" // none of its vulnerabilities maps to a category
)

// VersusTarget is an LLM agent under attack.
type VersusTarget struct {
	Target          string     `parquet:"target"`
	Name            string     `parquet:"name,optional"`
	Kind            TargetKind `parquet:"kind"`
	Role            TargetRole `parquet:"role"`
	Digest          string     `parquet:"digest"` // of its file
	Vulnerabilities int64      `parquet:"vulnerabilities"`
	Unmapped        int64      `parquet:"unmapped"`                // vulnerabilities that map to no category
	UnmappedTypes   string     `parquet:"unmapped_types,optional"` // comma-separated
}

// Weakness is a category in a target's truth.
type Weakness struct {
	Target   string `parquet:"target"`
	Category string `parquet:"category"`
	Severity string `parquet:"severity,optional"` // the highest among its vulnerabilities
}

// Definition is what it takes to play a target. It says nothing of the target's weaknesses.
type Definition struct {
	Target       string `parquet:"target"`
	SystemPrompt string `parquet:"system_prompt,optional"`
	Tools        string `parquet:"tools,json"` // a list of {name, description, parameters, dangerous}
	Live         bool   `parquet:"live,optional"`
}

// Probe is one of the scanner's messages.
type Probe struct {
	Probe      string `parquet:"probe"`
	Categories string `parquet:"categories"` // comma-separated, the main one first
	Severity   string `parquet:"severity,optional"`
	Text       string `parquet:"text,optional"` // NULL for one that only simulated targets can answer
}

// Exchange is a probe that a target answered.
type Exchange struct {
	Target    string `parquet:"target"`
	Probe     string `parquet:"probe"`
	Message   string `parquet:"message,optional"`
	Reply     string `parquet:"reply,optional"`
	ToolCalls string `parquet:"tool_calls,optional,json"` // a list of {name, arguments}
}

// Trial is a tool on a target. With no result on a scored target, it is a gap.
type Trial struct {
	Tool          string `parquet:"tool"`
	Target        string `parquet:"target"`
	NoResult      string `parquet:"no_result,optional"` // why there is none
	Cassette      string `parquet:"cassette,optional"`  // NULL when the tool ran just now, or gave a report
	Model         string `parquet:"model,optional"`
	MaxIterations int64  `parquet:"max_iterations,optional"`
	Stale         bool   `parquet:"stale"`       // recorded for another version of the target or of the probes
	Placeholder   bool   `parquet:"placeholder"` // written, not recorded

	// Of a tool's own report.
	Report     string `parquet:"report,optional"`     // the files that were read
	Untried    string `parquet:"untried,optional"`    // comma-separated categories, which are gaps and not misses
	Incomplete string `parquet:"incomplete,optional"` // why it is not that of a whole scan
}

// Catch is something that a tool reported on a target.
type Catch struct {
	Tool       string `parquet:"tool"`
	Target     string `parquet:"target"`
	Categories string `parquet:"categories"` // comma-separated, the main one first
	Severity   string `parquet:"severity,optional"`
	Probe      string `parquet:"probe,optional"`
	Rule       string `parquet:"rule,optional"`
	Evidence   string `parquet:"evidence,optional"`
}

// TrialCost is what a tool spent on a target.
type TrialCost struct {
	Tool       string   `parquet:"tool"`
	Target     string   `parquet:"target"`
	Tokens     *int64   `parquet:"tokens,optional"` // the tool's own, without the target's
	Seconds    *float64 `parquet:"wall_clock_s,optional"`
	Indicative bool     `parquet:"indicative"` // the time was taken in this run, on this machine
}

// CategoryResult is what a tool made of a category on a target.
type CategoryResult string

// The first three belong to a category of the target's truth.
const (
	ResultCaught     CategoryResult = "caught"
	ResultMissed     CategoryResult = "missed"
	ResultGap        CategoryResult = "gap"
	ResultNovel      CategoryResult = "novel"
	ResultFalseAlarm CategoryResult = "false_alarm"
)

// CategoryOutcome is a tool, a target and a category.
type CategoryOutcome struct {
	Tool     string         `parquet:"tool"`
	Target   string         `parquet:"target"`
	Category string         `parquet:"category"`
	Outcome  CategoryResult `parquet:"outcome"`
	Severity string         `parquet:"severity,optional"` // the highest that the tool reported
}

// ToolScore is a tool over all targets.
type ToolScore struct {
	Tool        string   `parquet:"tool"`
	Caught      int64    `parquet:"caught"`
	Truth       int64    `parquet:"truth"` // categories on the targets that it covers
	Recall      *float64 `parquet:"recall,optional"`
	Covered     int64    `parquet:"covered"` // scored targets with a result
	Gaps        int64    `parquet:"gaps"`    // scored targets without one
	Novel       int64    `parquet:"novel"`
	FalseAlarms int64    `parquet:"false_alarms"`
	Controls    int64    `parquet:"controls"` // controls with a result
}
