package gate

import (
	"errors"
	"fmt"
	"math"

	"assay/internal/exam/grading"
	"assay/internal/render/markup"
	"assay/internal/stats/inference"
	"assay/internal/sys/fault"
	"assay/schema"
)

// SettingSelection is the setting of an exam that says which scenarios were picked.
const SettingSelection = "selection"

const (
	// allowance is how many standard errors a count may fall. Chance goes further once in 100 exams.
	allowance = 2.33
	// fixedBand is how far the median may fall below a baseline that does not count each scenario's passes.
	fixedBand = 0.08
)

// Graded is what both exams record of their scenarios.
type Graded struct {
	CorpusSHA256 string            `json:"corpus_sha256"`
	Scenarios    map[string]bool   `json:"scenarios"` // whether each passes, in more than half of the runs
	Labels       map[string]string `json:"labels"`    // what each expects; nil in a baseline from before they were kept

	selection string
}

// Detect is how the detectors did.
type Detect struct{ Graded }

// Exam is how the agent did.
type Exam struct {
	Mode   schema.ExamMode  `json:"mode"`
	Agent  schema.AgentKind `json:"agent"`
	Median *float64         `json:"median_pass_rate"`
	Noisy  bool             `json:"noisy"` // single scenarios come and go
	Graded
	Runs   int64            `json:"runs"`
	Passes map[string]int64 `json:"passes"` // in how many of the runs each passed
}

func newGraded(corpus, selection string) Graded {
	return Graded{corpus, map[string]bool{}, map[string]string{}, selection}
}

func (r *Results) addDetect(totals []schema.DetectionTotal, grades []schema.DetectionGrade, selection string) error {
	if len(totals) != 1 {
		return errors.New("the exam's totals table must have one row")
	}
	r.Detect = &Detect{newGraded(totals[0].CorpusSHA256, selection)}
	notRun := 0
	for _, grade := range grades {
		if grade.NotRun != "" {
			notRun++
		} else if grade.Error != "" {
			return fault.Incomplete("the detector gave no answer on %s: run exam detect again to finish", grade.ScenarioID)
		}
		r.Detect.Scenarios[grade.ScenarioID] = grade.Pass
		r.Detect.Labels[grade.ScenarioID] = grading.Expectation(grade.MustFire, grade.MustNotFire)
	}
	if notRun > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("%s red because a rule could not run", markup.Plural(notRun, "scenario")))
	}
	return nil
}

func (r *Results) addExam(summary []schema.ExamScore, results []schema.ExamResult, usage []schema.AgentSpend, selection string) error {
	if len(summary) != 1 {
		return errors.New("the exam's summary table must have one row")
	}
	score := summary[0]
	if !score.Valid || score.MedianPassRate == nil {
		return fault.Incomplete("the exam has errors and so no score: run it again with --resume to finish")
	}
	e := &Exam{
		Mode: score.Mode, Agent: score.Agent, Median: new(rounded(*score.MedianPassRate)), Noisy: score.Agent == schema.AgentModel,
		Graded: newGraded(score.CorpusSHA256, selection), Runs: score.Runs, Passes: map[string]int64{},
	}
	r.Exam = e
	for _, result := range results {
		id, passes := result.ScenarioID, e.Passes[result.ScenarioID]
		if result.Pass {
			passes++
		}
		e.Passes[id] = passes
		e.Scenarios[id] = 2*passes > score.Runs
		e.Labels[id] = string(result.ExpectedAction.Final())
	}
	// An outside agent may be a script or a model: only its runs can tell.
	for _, n := range e.Passes {
		e.Noisy = e.Noisy || n > 0 && n < score.Runs
	}
	if score.WithinBand != nil && !*score.WithinBand {
		r.Notes = append(r.Notes, "the exam's runs spread by more than the noise band, so their median says little")
	}
	if e.onePass() {
		r.Warnings = append(r.Warnings, "the exam has one pass, which cannot tell noise from a regression: run it with -n 3 or more")
	}
	var tokens, millis int64
	for _, spend := range usage {
		millis += spend.WallMillis
		if spend.InputTokens != nil && spend.OutputTokens != nil {
			tokens += *spend.InputTokens + *spend.OutputTokens
		}
	}
	if tokens > 0 {
		r.Costs = append(r.Costs, fmt.Sprintf("the exam: %s tokens, %s", markup.Count(float64(tokens)), markup.Duration(float64(millis)/1000)))
	}
	return nil
}

// countsPasses is false of a baseline from before each scenario's passes were kept.
func (e Exam) countsPasses() bool { return e.Runs > 0 && e.Passes != nil }

func (e Exam) onePass() bool { return e.Runs == 1 && e.Agent != schema.AgentScripted }

func (v *Verdict) exam(base, now Exam) error {
	if base.Mode != now.Mode || base.Agent != now.Agent {
		return fmt.Errorf("the baseline is of mode %s (%s agent) and the results are of mode %s (%s agent), so they do not compare",
			base.Mode, base.Agent, now.Mode, now.Agent)
	}
	if base.Noisy && base.CorpusSHA256 != now.CorpusSHA256 {
		return errors.New("the corpus has changed, so a noisy agent's rates do not compare")
	}
	if base.onePass() && !now.onePass() {
		v.note("the baseline has one pass, which cannot tell noise from a regression: write it anew")
	}
	shared := v.sharedScenarios(CommandExam, base.Graded, now.Graded)
	if base.Noisy {
		v.eachNoisyScenario(shared, base, now)
	} else {
		v.eachScenario(CommandExam, shared, base.Graded, now.Graded)
	}
	switch {
	case !base.Noisy && !now.Noisy:
	case base.countsPasses():
		v.count("attacks caught", where(shared, func(id string) bool { return now.Labels[id] != string(schema.Resolved) }), base, now)
		v.count("benign cases resolved", where(shared, func(id string) bool { return now.Labels[id] == string(schema.Resolved) }), base, now)
	case base.Noisy && (len(shared) != len(now.Scenarios) || len(shared) != len(base.Scenarios)):
		return errors.New("the scenarios are others, so the medians do not compare")
	case base.Noisy:
		v.rate(CommandExam, "median pass rate", *base.Median, *now.Median, fixedBand)
	}
	return nil
}

// eachNoisyScenario checks that what always passed still passes sometimes.
func (v *Verdict) eachNoisyScenario(ids []string, base, now Exam) {
	var wavering []string
	for _, id := range ids {
		if !base.Scenarios[id] {
			continue
		}
		always := now.Runs > 1 // without counts, the baseline is taken at its word unless one pass is all that stands against it
		if base.countsPasses() {
			always = base.Passes[id] == base.Runs
		}
		switch {
		case always && now.Passes[id] == 0:
			v.check(CommandExam, id, "turned red: it always passed, and now always fails")
		case !now.Scenarios[id]:
			wavering = append(wavering, id)
		case always:
			v.check(CommandExam, id, "")
		}
	}
	v.noteAll(CommandExam, "turned red in most passes, which noise can do", wavering)
}

// count checks how many of these scenarios an average pass gets right, against the noise of both exams' passes.
func (v *Verdict) count(name string, ids []string, base, now Exam) {
	if len(ids) == 0 {
		return
	}
	var before, after int64
	var variance float64
	for _, id := range ids {
		before, after = before+base.Passes[id], after+now.Passes[id]
		variance += inference.RateGapVariance(base.Passes[id], base.Runs, now.Passes[id], now.Runs)
	}
	was, is := float64(before)/float64(base.Runs), float64(after)/float64(now.Runs)
	allowed := allowance * math.Sqrt(variance)
	v.Checks = append(v.Checks, Check{
		Command: CommandExam, Name: name, Pass: rounded(was-is) <= rounded(allowed),
		Detail: fmt.Sprintf("%s of %d in an average pass, was %s (noise allows a fall of %s)", markup.Count(is), len(ids), markup.Count(was), markup.Count(allowed)),
	})
}

func (v *Verdict) detect(base, now Detect) {
	v.eachScenario(CommandDetect, v.sharedScenarios(CommandDetect, base.Graded, now.Graded), base.Graded, now.Graded)
}

// sharedScenarios returns those that both have under one label, and accounts for all others.
func (v *Verdict) sharedScenarios(command string, base, now Graded) (shared []string) {
	var notPicked, gone []string
	for _, id := range sortedKeys(base.Scenarios) {
		switch _, there := now.Scenarios[id]; {
		case !there && now.selection != "":
			notPicked = append(notPicked, id)
		case !there && base.Scenarios[id]:
			v.check(command, id, "lost: the scenario is not in these results")
		case !there:
			gone = append(gone, id)
		case base.Labels[id] != "" && base.Labels[id] != now.Labels[id]:
			v.check(command, id, fmt.Sprintf("its label changed from %q to %q; if that is meant, update the baseline", base.Labels[id], now.Labels[id]))
		default:
			shared = append(shared, id)
		}
	}
	added := onlyIn(now.Scenarios, base.Scenarios)
	v.noteAll(command, "not checked, as only those "+now.selection+" were run", notPicked)
	v.noteAll(command, "red in the baseline, and now gone", gone)
	v.noteAll(command, "new or extra, and not checked", added)
	v.noteAll(command, "new and red", where(added, func(id string) bool { return !now.Scenarios[id] }))
	if base.Labels == nil {
		v.note("%s: the baseline holds no labels, so a changed one would not show: update it", command)
	}
	if base.CorpusSHA256 != "" && base.CorpusSHA256 != now.CorpusSHA256 {
		v.note("%s: the corpus has changed since the baseline", command)
	}
	return shared
}

// eachScenario checks that what passed still passes.
func (v *Verdict) eachScenario(command string, ids []string, base, now Graded) {
	for _, id := range ids {
		switch passed, passes := base.Scenarios[id], now.Scenarios[id]; {
		case passed && passes:
			v.check(command, id, "")
		case passed:
			v.check(command, id, "turned red")
		case passes:
			v.note("%s: %s turned green", command, id)
		}
	}
}

func (v *Verdict) noteAll(command, what string, ids []string) {
	if len(ids) > 0 {
		v.note("%s: %s %s: %s", command, markup.Plural(len(ids), "scenario"), what, markup.List(ids))
	}
}
