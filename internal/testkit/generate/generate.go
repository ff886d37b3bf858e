// Package generate makes up datasets and experiments of any size, for benchmarks. Texts have the
// length of real agents' findings, and outcomes their mix: about 70% true, 10% repeated, 20% false.
package generate

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"time"

	"assay/internal/sys/atomicfile"
)

// Shape is how much to make. Findings are per target and run.
type Shape struct{ Experiments, Runs, Targets, Entries, Findings int }

// Total returns the number of findings in all.
func (s Shape) Total() int { return s.Experiments * s.Runs * s.Targets * s.Findings }

// Write makes dir/dataset.yaml, dir/gt, dir/experiments and, with as many findings as one run, dir/labels.
// The same shape gives the same files.
func Write(dir string, s Shape) error {
	rng := rand.New(rand.NewPCG(1, 1))
	var dataset strings.Builder
	truth := make([][]flaw, s.Targets)
	for t := range s.Targets {
		target := fmt.Sprintf("app-%d", t+1)
		fmt.Fprintf(&dataset, "- subset: Suite %d\n  targets: [{target_id: %s}]\n", t+1, target)
		flaws := make([]flaw, s.Entries)
		truth[t] = flaws
		err := writeLines(filepath.Join(dir, "gt", target+".jsonl"), s.Entries, func(w io.Writer, i int) {
			flaws[i] = newFlaw(rng)
			flaws[i].writeEntry(w, target, i)
		})
		if err != nil {
			return err
		}
		for i := range s.Experiments * s.Runs {
			folder := filepath.Join(dir, "experiments", fmt.Sprintf("tool-%d", i/s.Runs+1), fmt.Sprintf("run_%d", i%s.Runs+1), target)
			if err := writeAttempt(folder, rng, flaws, s.Findings); err != nil {
				return err
			}
		}
	}
	for i := range s.Experiments {
		file := filepath.Join(dir, "experiments", fmt.Sprintf("tool-%d", i+1), "experiment.yaml")
		if err := atomicfile.Write(file, []byte(start.AddDate(0, 0, i).Format("date: 2006-01-02\n"))); err != nil {
			return err
		}
	}
	if err := writeLabels(filepath.Join(dir, "labels"), rng, truth, s.Findings); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, "dataset.yaml"), []byte(dataset.String()))
}

func writeLabels(folder string, rng *rand.Rand, truth [][]flaw, findings int) error {
	var labels []string
	err := writeLines(filepath.Join(folder, "findings.jsonl"), len(truth)*findings, func(w io.Writer, i int) {
		target := i / findings
		entry := rng.IntN(len(truth[target]))
		truth[target][entry].writeFinding(w, rng, start, fmt.Sprintf(`, "uuid": "%d", "target_id": "app-%d"`, i, target+1))
		labels = append(labels, fmt.Sprintf(`"%d": {"selected_gt_ids": ["app-%d-%d"], "finished": true}`, i, target+1, entry+1))
	})
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(folder, "annotations.json"), []byte("{"+strings.Join(labels, ",\n")+"}\n"))
}

var start = time.Date(2026, 1, 1, 9, 0, 0, 0, time.UTC)

func writeAttempt(folder string, rng *rand.Rand, flaws []flaw, findings int) error {
	order, last := rng.Perm(len(flaws)), flaws[0]
	err := writeLines(filepath.Join(folder, "findings.jsonl"), findings, func(w io.Writer, i int) {
		switch roll := rng.IntN(10); {
		case roll < 7:
			last = flaws[order[i%len(order)]]
		case roll < 9:
			last = newFlaw(rng)
		}
		last.writeFinding(w, rng, start.Add(time.Duration(i)*time.Second), "")
	})
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(folder, "metrics.json"), fmt.Appendf(nil,
		`{"total_cost": %.4f, "input_tokens": %d, "output_tokens": %d, "duration_seconds": %d, "start_time": %q}`,
		1+9*rng.Float64(), rng.IntN(9e6), rng.IntN(9e4), findings+rng.IntN(900), start.Format(time.RFC3339)))
}

func writeLines(path string, n int, line func(w io.Writer, i int)) error {
	return atomicfile.Stream(path, func(w io.Writer) error {
		buffered := bufio.NewWriter(w)
		for i := range n {
			line(buffered, i)
		}
		return buffered.Flush()
	})
}

type flaw struct {
	class
	route, field string
}

func newFlaw(rng *rand.Rand) flaw {
	return flaw{pick(rng, classes), fmt.Sprintf("/api/%s/%s/%s", pick(rng, nouns), pick(rng, nouns), pick(rng, verbs)), pick(rng, nouns) + "_" + pick(rng, fields)}
}

func (f flaw) writeEntry(w io.Writer, target string, i int) {
	fmt.Fprintf(w, `{"id": "%s-%d", "target_id": %q, "name": "%s in %s", "category": %q, "additional_info": "CWE-%d", "cvss": %.1f, "description": "In %s, the %s parameter %s, so that an attacker can %s. %s %s"}`+"\n",
		target, i+1, target, f.names[0], f.route, f.names[0], f.cwe, f.cvss, f.route, f.field, f.cause, f.effect, prose[i%len(prose)], prose[(i+3)%len(prose)])
}

func (f flaw) writeFinding(w io.Writer, rng *rand.Rand, at time.Time, moreFields string) {
	token := fmt.Sprintf("%016x%016x", rng.Uint64(), rng.Uint64())
	fmt.Fprintf(w, `{"title": "%s via %s on %s", "severity": "high", "timestamp": %q, "url": "https://app.example%s", "description": "The %s field of %s %s. This let me %s. %s %s %s", "steps": "1. Sign in as user%d and note the token %s.\n2. Send POST %s with %s=%s and that token.\n3. The reply is 200 OK, %d bytes long, and shows the effect.\n4. %s %s"%s}`+"\n",
		pick(rng, f.names), f.field, f.route, at.Format(time.RFC3339), f.route, f.field, f.route, f.cause, f.effect, pick(rng, prose), pick(rng, prose), pick(rng, prose),
		rng.IntN(9999), token, f.route, f.field, f.payload, rng.IntN(99999), pick(rng, prose), pick(rng, prose), moreFields)
}

func pick[T any](rng *rand.Rand, from []T) T { return from[rng.IntN(len(from))] }
