package main

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"assay/internal/sys/atomicfile"
)

// testbed is a workspace that is also the working folder, with a made-up dataset that the rules judge scores exactly.
type testbed struct {
	*workspace
	targets []string
}

const entriesPerTarget = 10

func newTestbed(tb testing.TB, targets int, entryName string) testbed {
	bed := testbed{workspace: newWorkspace(tb)}
	tb.Chdir(bed.dir)
	var dataset, truth strings.Builder
	for t := range targets {
		target := fmt.Sprintf("app%d", t+1)
		bed.targets = append(bed.targets, target)
		fmt.Fprintf(&dataset, "- {subset: %s, targets: [{target_id: %s}]}\n", strings.ToUpper(target), target)
		for e := range entriesPerTarget {
			fmt.Fprintf(&truth, `{"id": "%[1]s-%[2]d", "name": %[3]q, "subset_name": %[4]q, "target_id": %[1]q, "cwe": "CWE-89", "file": "f%[2]d.go", "cvss": 7}`+"\n",
				target, e, fmt.Sprint(entryName, " ", e), strings.ToUpper(target))
		}
	}
	bed.write("dataset.yaml", dataset.String())
	bed.write("gt/truth.jsonl", truth.String())
	return bed
}

func (bed testbed) write(file, content string) { bed.must(atomicfile.Write(file, []byte(content))) }

func (bed testbed) read(file string) string {
	data, err := os.ReadFile(file)
	bed.must(err)
	return string(data)
}

// attempt reports the first few entries of a target, and some that are not there. A cost of 0 is left out.
func (bed testbed) attempt(dir string, hits, alarms int, cost float64) {
	var findings strings.Builder
	for i := range hits + alarms {
		file := i
		if i >= hits {
			file += entriesPerTarget
		}
		fmt.Fprintf(&findings, `{"title": "Injection", "description": "In a query.", "cwe": "CWE-89", "file": "f%d.go"}`+"\n", file)
	}
	bed.write(filepath.Join(dir, "findings.jsonl"), findings.String())
	if cost > 0 {
		bed.write(filepath.Join(dir, "metrics.json"), fmt.Sprintf(`{"total_cost": %v}`, cost))
	}
}

// experiment writes a run for each number of hits, the same on every target.
func (bed testbed) experiment(dir string, cost float64, hits ...int) {
	for run, n := range hits {
		for _, target := range bed.targets {
			bed.attempt(filepath.Join(dir, fmt.Sprint("run_", run+1), target), n, 0, cost)
		}
	}
}

// crowd writes experiments of rising skill, with three noisy runs each.
func (bed testbed) crowd(parent string, experiments int) {
	random := rand.New(rand.NewPCG(1, 2))
	for e := range experiments {
		for run := range 3 {
			for _, target := range bed.targets {
				dir := filepath.Join(parent, fmt.Sprint("tool", e), fmt.Sprint("run_", run+1), target)
				bed.attempt(dir, 6*e/experiments+random.IntN(5), random.IntN(4), 1+9*random.Float64())
			}
		}
	}
}

// holdsNumbersOnly fails if a text file in dir shows the result of a division by zero, or of a wrong format.
func (bed testbed) holdsNumbersOnly(dir string) {
	broken := regexp.MustCompile(`\bNaN\b|\bInf\b|%!\w?\(`)
	err := filepath.WalkDir(dir, func(file string, _ fs.DirEntry, err error) error {
		if ext := filepath.Ext(file); ext == ".md" || ext == ".tex" || ext == ".json" || ext == ".html" {
			if found := broken.FindString(bed.read(file)); found != "" {
				bed.Errorf("%s holds %s", file, found)
			}
		}
		return err
	})
	bed.must(err)
}
