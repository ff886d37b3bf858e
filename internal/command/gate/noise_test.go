package gate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"assay/schema"
)

// tool is a made-up tool with three runs on 120 entries.
type tool struct {
	targets  int
	recall   float64
	luck     float64 // how far the chance of a find varies by run, on the logit scale
	weighted bool
}

func (x tool) results(random *rand.Rand) *Evaluate {
	const runs, entries = 3, 120
	var targets []schema.Target
	for t := range x.targets {
		targets = append(targets, schema.Target{Subset: fmt.Sprint(t), Target: fmt.Sprint(t), Weight: 1})
		if x.weighted {
			targets[t].Weight += float64(t % 3)
		}
	}
	var metrics []schema.TargetMetrics
	for run := range runs {
		chance := 1 / (1 + (1/x.recall-1)*math.Exp(x.luck*random.NormFloat64()))
		for _, target := range targets {
			row := schema.TargetMetrics{Run: fmt.Sprint(run), Target: target.Target, Status: schema.StatusOK}
			for range entries / x.targets {
				if random.Float64() < chance {
					row.TruePositives++
				} else {
					row.FalseNegatives++
				}
				if random.Float64() < 0.15 {
					row.FalsePositives++
				}
			}
			metrics = append(metrics, row)
		}
	}
	e := &Evaluate{Runs: runs, Scores: map[string]Score{}}
	e.setAttempts(targets, metrics)
	for scope, weights := range map[string]map[string]float64{schema.Unweighted: nil, schema.Weighted: e.weights} {
		mean := func(column string) *float64 { return new(e.rateOf(column, weights).Mean) }
		e.Scores[scope] = Score{mean("f1_score"), mean("recall"), mean("precision")}
	}
	return e
}

// The docs quote what this logs.
func TestAllowNoiseFailsFewUnchangedToolsAndMostThatLost(t *testing.T) {
	const trials, before, after = 400, 0.55, 0.40
	for _, c := range []struct {
		name        string
		tool        tool
		experiments int
		precision   *float64
		power       float64
	}{
		{"1 target", tool{targets: 1}, 1, nil, 0.8},
		{"3 targets", tool{targets: 3}, 1, nil, 0.8},
		{"12 targets, weights and a limit on precision", tool{targets: 12, weighted: true}, 1, new(0.0), 0.8},
		{"3 targets that share a run's luck", tool{targets: 3, luck: 0.25}, 1, nil, 0},
		{"a batch of 4, of which one changes", tool{targets: 3}, 4, nil, 0.7},
	} {
		random := rand.New(rand.NewPCG(1, 2))
		var failed [2]float64
		for range trials {
			base, now := Results{Batch: map[string]*Evaluate{}}, Results{Batch: map[string]*Evaluate{}}
			c.tool.recall = before
			for i := range c.experiments {
				base.Batch[fmt.Sprint(i)], now.Batch[fmt.Sprint(i)] = c.tool.results(random), c.tool.results(random)
			}
			for i := range failed {
				if i == 1 {
					c.tool.recall = after
					now.Batch["0"] = c.tool.results(random)
				}
				verdict, err := compare(Baseline{Results: base}, now, Limits{AllowNoise: true, PrecisionDrop: c.precision})
				if err != nil {
					t.Fatal(err)
				}
				if !verdict.Pass {
					failed[i] += 1.0 / trials
				}
			}
		}
		t.Logf("%-46s fails %.1f%% unchanged, and %.0f%% after the loss", c.name, 100*failed[0], 100*failed[1])
		if failed[0] < 0.015 || failed[0] > 0.08 || failed[1] < c.power {
			t.Errorf("%s: failed %.3f of the unchanged, and %.3f of those that lost", c.name, failed[0], failed[1])
		}
	}
}

func TestACommentFitsAScreenAndGitHubsLimit(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	base, now := Results{Batch: map[string]*Evaluate{}}, Results{Batch: map[string]*Evaluate{}}
	for i := range 300 {
		name := fmt.Sprint("experiment-", i)
		base.Batch[name], now.Batch[name] = tool{targets: 3, recall: 0.9}.results(random), tool{targets: 3, recall: 0.1}.results(random)
		base.Batch[name].Found, now.Batch[name].Runs = map[string]map[string]int64{"0": {"a": 3, "b": 3}}, 2
	}
	verdict, err := compare(Baseline{Results: base}, now, Limits{AllowNoise: true})
	if err != nil {
		t.Fatal(err)
	}
	comment := verdict.Markdown()
	open, _, _ := strings.Cut(comment, "<details>")
	if lines := strings.Count(open, "\n"); lines > 30 || len(comment) > 65_536 || !strings.Contains(open, "fewer runs") {
		t.Errorf("%d lines are open, of %d bytes in all:\n%s", lines, len(comment), open)
	}
}
