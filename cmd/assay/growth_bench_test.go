//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"assay/internal/testkit/generate"
)

// BenchmarkGrowth gives each command ten times the work along each axis, and reports how many times
// the CPU it takes. Run it with -benchtime 1x.
func BenchmarkGrowth(b *testing.B) {
	program := filepath.Join(buildCommands(b, "."), "assay")
	for _, axis := range []struct {
		name  string
		shape func(times int) generate.Shape
	}{
		{"findings", func(n int) generate.Shape {
			return generate.Shape{Experiments: 2, Runs: 1, Targets: 1, Entries: 100, Findings: 500 * n}
		}},
		{"entries", func(n int) generate.Shape {
			return generate.Shape{Experiments: 2, Runs: 1, Targets: 1, Entries: 1000 * n, Findings: 100}
		}},
		{"targets", func(n int) generate.Shape {
			return generate.Shape{Experiments: 2, Runs: 1, Targets: 100 * n, Entries: 2, Findings: 2}
		}},
		{"runs", func(n int) generate.Shape {
			return generate.Shape{Experiments: 2, Runs: 10 * n, Targets: 1, Entries: 10, Findings: 10}
		}},
		{"experiments", func(n int) generate.Shape {
			return generate.Shape{Experiments: 10 * n, Runs: 2, Targets: 1, Entries: 10, Findings: 10}
		}},
	} {
		b.Run(axis.name, func(b *testing.B) {
			var small, large map[string]usage
			for b.Loop() {
				small, large = everyCommand(b, program, axis.shape(1)), everyCommand(b, program, axis.shape(10))
			}
			for command, u := range large {
				b.ReportMetric(float64(u.cpu)/float64(small[command].cpu), command+"-cpu-x")
			}
			b.ReportMetric(float64(large["evaluate"].peak>>20), "evaluate-peak-MiB")
		})
	}
}

// everyCommand returns what each command takes the first time. All but evaluate find the experiments scored.
func everyCommand(b *testing.B, program string, shape generate.Shape) map[string]usage {
	w := newWorkspace(b)
	w.program = program
	w.must(generate.Write(w.dir, shape))
	w.must(os.WriteFile(w.path("graph.yaml"), []byte("extends: evaluate\n"), 0o644))
	const batch, one = " -p experiments -d dataset.yaml", " experiments/tool-1 -d dataset.yaml"
	took := map[string]usage{}
	for _, line := range []string{
		"evaluate --judge offline --no-plots" + batch,
		"check" + batch,
		"compare -o compared" + batch,
		"trend -o trend" + batch,
		"analyze" + batch,
		"temporal -o temporal.png" + one,
		"review" + batch,
		"audit" + one,
		"calibrate --labels labels --judge offline -d dataset.yaml",
		"gate experiments --baseline baseline.json --update-baseline",
		"gate experiments --baseline baseline.json",
		"run graph.yaml --param match.judge=offline" + batch,
		"attempt --dry-run -n " + strconv.Itoa(shape.Runs+1) + one + " -- true {out}",
	} {
		args := strings.Fields(line)
		took[args[0]] = w.timed(args...)
	}
	return took
}
