package gate

import (
	"errors"
	"fmt"

	"assay/internal/render/markup"
	"assay/internal/sys/fault"
	"assay/schema"
)

// Detect is how the detectors did.
type Detect struct {
	Scenarios map[string]bool `json:"scenarios"` // whether each passes
}

// Exam is how the agent did.
type Exam struct {
	Mode         schema.ExamMode  `json:"mode"`
	Agent        schema.AgentKind `json:"agent"`
	CorpusSHA256 string           `json:"corpus_sha256"`
	Median       *float64         `json:"median_pass_rate"`
	Noisy        bool             `json:"noisy"`     // single scenarios come and go, so the median is gated in their place
	Scenarios    map[string]bool  `json:"scenarios"` // whether each passes in more than half of the runs

	band float64 // today's noise band, as a rate
}

func (r *Results) addDetect(grades []schema.DetectionGrade) error {
	r.Detect = &Detect{Scenarios: map[string]bool{}}
	for _, grade := range grades {
		if grade.Error != "" {
			return fault.Incomplete("the detector gave no answer on %s: run exam detect again to finish", grade.ScenarioID)
		}
		r.Detect.Scenarios[grade.ScenarioID] = grade.Pass
	}
	return nil
}

func (r *Results) addExam(summary []schema.ExamScore, results []schema.ExamResult, usage []schema.AgentSpend) error {
	if len(summary) != 1 {
		return errors.New("the exam's summary table must have one row")
	}
	score := summary[0]
	if !score.Valid || score.MedianPassRate == nil {
		return fault.Incomplete("the exam has errors and so no score: run it again to finish")
	}
	e := &Exam{
		Mode: score.Mode, Agent: score.Agent, CorpusSHA256: score.CorpusSHA256,
		Median: new(rounded(*score.MedianPassRate)), Noisy: score.Agent == schema.AgentModel,
		Scenarios: map[string]bool{}, band: score.NoiseBandPP / 100,
	}
	r.Exam = e
	passes := map[string]int64{}
	for _, result := range results {
		if result.Pass {
			passes[result.ScenarioID]++
		}
		e.Scenarios[result.ScenarioID] = 2*passes[result.ScenarioID] > score.Runs
	}
	// An outside agent may be a script or a model: only its runs can tell.
	for _, n := range passes {
		e.Noisy = e.Noisy || n < score.Runs
	}
	if score.WithinBand != nil && !*score.WithinBand {
		r.Notes = append(r.Notes, "the exam's runs spread by more than the noise band, so their median says little")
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

func (v *Verdict) exam(base, now Exam) error {
	if base.Mode != now.Mode || base.Agent != now.Agent {
		return fmt.Errorf("the baseline is of mode %s (%s agent) and the results are of mode %s (%s agent), so they do not compare",
			base.Mode, base.Agent, now.Mode, now.Agent)
	}
	if !base.Noisy {
		v.scenarios(CommandExam, base.Scenarios, now.Scenarios)
		return nil
	}
	if base.CorpusSHA256 != now.CorpusSHA256 {
		return errors.New("the corpus has changed, so the medians do not compare")
	}
	v.rate(CommandExam, "median pass rate", *base.Median, *now.Median, now.band)
	for _, id := range sortedKeys(base.Scenarios) {
		if base.Scenarios[id] && !now.Scenarios[id] {
			v.note("turned red: %s", id)
		}
	}
	return nil
}

// scenarios checks that what passed still passes.
func (v *Verdict) scenarios(command string, base, now map[string]bool) {
	for _, id := range sortedKeys(base) {
		switch passes, there := now[id]; {
		case !base[id]:
		case !there:
			v.check(command, id, "lost: the scenario is not in these results")
		case !passes:
			v.check(command, id, "turned red")
		default:
			v.check(command, id, "")
		}
	}
	for _, id := range sortedKeys(now) {
		switch passed, known := base[id]; {
		case !known && !now[id]:
			v.note("%s: the new scenario %s is red", command, id)
		case known && !passed && now[id]:
			v.note("%s: %s turned green", command, id)
		}
	}
}
