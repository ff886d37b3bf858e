// Package examcompare compares exams scenario by scenario.
package examcompare

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"assay/internal/engine/stage"
	"assay/internal/exam/report"
	"assay/internal/exam/scenario"
	"assay/internal/stats/inference"
	"assay/internal/sys/natural"
	"assay/schema"
)

// Stage takes the grades of several exams of detectors, or the results of several of agents.
var Stage = stage.Stage{
	Name:    "exam-compare",
	Version: 1,
	Summary: "List the scenarios that flipped between exams, and test each pair of exams",
	Params: append([]stage.Param{
		{Name: "order", Type: stage.String, Help: "the exams' names as a JSON list, if not in natural order"},
		{Name: "pages", Type: stage.String, Help: "the relative path of the page of each of those, likewise"},
	}, scenario.SelectionParams...),
	Inputs: []stage.Port{
		stage.Table(schema.DetectionTotals).OrNone(), stage.Table(schema.DetectionGrades).OrNone(),
		stage.Table(schema.ExamSummary).OrNone(), stage.Table(schema.ExamResults).OrNone(),
	},
	Outputs: []stage.Port{stage.Table(schema.ExamPairs), stage.Table(schema.ScenarioFlips), stage.Table(schema.Problems), stage.Files("report")},
	Run:     run,
}

func run(_ context.Context, job *stage.Job) error {
	exams, err := readExams(job)
	if err != nil {
		return err
	}
	if len(exams) < 2 {
		return errors.New("give the tables of two or more exams")
	}
	var c report.Comparison
	var p []float64
	for i, a := range exams {
		for _, b := range exams[i+1:] {
			pair, flips := compare(a, b)
			if pair.P != nil {
				p = append(p, *pair.P)
			}
			c.Pairs, c.Flips = append(c.Pairs, pair), append(c.Flips, flips...)
		}
	}
	if len(p) == 0 {
		return errors.New("no two of the exams have graded one scenario under the same label, so there is nothing to compare")
	}
	adjusted := inference.Holm(p)
	for i := range c.Pairs {
		if c.Pairs[i].P != nil {
			c.Pairs[i].PHolm, adjusted = &adjusted[0], adjusted[1:]
		}
	}
	caveats := caveatsOf(exams, c.Pairs)
	for _, caveat := range caveats {
		job.Warn("", 0, "%s", caveat)
	}
	stage.Write(job, schema.ExamPairs, c.Pairs)
	stage.Write(job, schema.ScenarioFlips, c.Flips)
	stage.WriteJSON(job, "comparison.json", struct {
		Version int                   `json:"version"`
		Exams   []exam                `json:"exams"`
		Pairs   []schema.ExamPair     `json:"pairwise"`
		Flips   []schema.ScenarioFlip `json:"flips"`
		Caveats []string              `json:"warnings"`
	}{1, exams, c.Pairs, c.Flips, caveats})
	job.WriteFile("summary.md", []byte(c.Document(caveats, len(c.Flips)).Markdown()))
	job.Create("report.html", page(exams, c, caveats).Write)
	return nil
}

func compare(a, b exam) (pair schema.ExamPair, flips []schema.ScenarioFlip) {
	pair = schema.ExamPair{ExperimentA: a.Name, ExperimentB: b.Name}
	ids := slices.AppendSeq(slices.Collect(maps.Keys(a.scenarios)), maps.Keys(b.scenarios))
	slices.SortFunc(ids, natural.Compare)
	var sumA, sumB float64
	var leftOut []schema.ScenarioFlip
	for _, id := range slices.Compact(ids) {
		inA, inB := a.scenarios[id], b.scenarios[id]
		flip := schema.ScenarioFlip{ExperimentA: a.Name, ExperimentB: b.Name, ScenarioID: id, PassRateA: inA.rate(), PassRateB: inB.rate()}
		flip.Category, flip.Expected = inA.category, inA.expected
		switch {
		case inA.tries == 0:
			flip.Flip, flip.Category, flip.Expected = schema.FlipOnlyB, inB.category, inB.expected
		case inB.tries == 0:
			flip.Flip = schema.FlipOnlyA
		case inA.expected != inB.expected:
			flip.Flip, flip.Expected = schema.FlipRelabelled, inA.expected+", then "+inB.expected
		case inA.errored || inB.errored:
			flip.Flip = schema.FlipError
		}
		if flip.Flip != "" {
			leftOut = append(leftOut, flip)
			continue
		}
		pair.Scenarios, sumA, sumB = pair.Scenarios+1, sumA+*flip.PassRateA, sumB+*flip.PassRateB
		switch {
		case *flip.PassRateA > *flip.PassRateB:
			flip.Flip, pair.BetterA = schema.FlipBetterA, pair.BetterA+1
		case *flip.PassRateA < *flip.PassRateB:
			flip.Flip, pair.BetterB = schema.FlipBetterB, pair.BetterB+1
		default:
			continue
		}
		flips = append(flips, flip)
	}
	if n := float64(pair.Scenarios); n > 0 {
		pair.PassRateA, pair.PassRateB, pair.P = new(sumA/n), new(sumB/n), new(inference.Signs(pair.BetterA, pair.BetterB))
	}
	pair.LeftOut = int64(len(leftOut))
	return pair, append(flips, leftOut...)
}

func caveatsOf(exams []exam, pairs []schema.ExamPair) (caveats []string) {
	first := exams[0]
	if i := slices.IndexFunc(exams, func(e exam) bool { return e.CorpusSHA256 != first.CorpusSHA256 }); i >= 0 {
		caveats = append(caveats, fmt.Sprintf("%s and %s are of different corpora; scenarios are paired by id, and their events may differ", first.Name, exams[i].Name))
	}
	if i := slices.IndexFunc(exams, func(e exam) bool { return e.Mode != first.Mode }); i >= 0 {
		caveats = append(caveats, fmt.Sprintf("%s is of mode %s and %s of mode %s, which measure different things", first.Name, first.Mode, exams[i].Name, exams[i].Mode))
	}
	if i := slices.IndexFunc(exams, func(e exam) bool { return e.scripted }); i >= 0 {
		caveats = append(caveats, exams[i].Name+" is of a scripted model, so its rate is not accuracy")
	}
	if i := slices.IndexFunc(pairs, func(p schema.ExamPair) bool { return p.LeftOut > 0 }); i >= 0 {
		caveats = append(caveats, fmt.Sprintf("the test of %s and %s leaves out %d of %d scenarios, which have an error or another label, or are in one exam only",
			pairs[i].ExperimentA, pairs[i].ExperimentB, pairs[i].LeftOut, pairs[i].LeftOut+pairs[i].Scenarios))
	}
	return caveats
}
