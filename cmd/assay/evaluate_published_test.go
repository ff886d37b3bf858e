package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"assay/internal/formats/ethibench"
	"assay/internal/sys/digest"
	"assay/internal/testkit/refdata"
)

// TestPublishedResults evaluates EthiBench's six experiments in place, and holds every file against the published one.
func TestPublishedResults(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.must(os.CopyFS(w.dir, os.DirFS(refdata.Path(t, "ethibench"))))
	experiments, err := os.ReadDir(w.path("experiments"))
	w.must(err)
	published := map[string]map[string]digest.Digest{}
	for _, e := range experiments {
		published[e.Name()] = w.tree("experiments", e.Name(), "evaluation_outputs")
	}

	evaluate := []string{"evaluate", "-p", "experiments", "-d", "dataset.yaml", "--no-plots"}
	first := w.assay(evaluate...)
	if strings.Contains(first.stderr, "warning") || !strings.Contains(first.stdout, "58.2%") || !strings.Contains(first.stdout, "41.4%") {
		t.Errorf("%s%s", first.stdout, first.stderr)
	}
	if counts := w.stages(evaluate...); counts.Ran != 0 {
		t.Errorf("the second run ran %d stages", counts.Ran)
	}
	// Neither another judge nor --force may cost a verdict.
	w.assay(append(evaluate, "--judge", "offline")...)
	w.assay(append(evaluate, "--judge", "recorded", "--force")...)

	for experiment, files := range published {
		kept := w.tree("experiments", experiment, "recorded_outputs")
		maps.DeleteFunc(kept, func(name string, _ digest.Digest) bool { return path.Dir(name) == ethibench.SnapshotDir })
		w.wantSame("the recording of "+experiment, kept, files)

		theirs, ours := path.Join("experiments", experiment, "recorded_outputs"), path.Join("experiments", experiment, "evaluation_outputs")
		for name := range files {
			switch folder := path.Base(path.Dir(name)); {
			case folder == "analysis": // written by analyze
			case folder == ethibench.RawMatchings:
				if got, want := w.verdictsByTitle(ours, name), w.verdictsByTitle(theirs, name); !slices.Equal(got, want) {
					t.Errorf("%s/%s: the verdicts differ", experiment, name)
				}
			case strings.HasPrefix(folder, "results") || name == "metrics_summary.json" || path.Base(name) == "run_overlap.json":
				w.compareFigures(path.Join(ours, name), path.Join(theirs, name))
			default:
				_, err := os.Stat(w.path(ours, name))
				w.must(err)
			}
		}
	}
}

// compareFigures wants every published key, with the same number unless a tie-break decides it.
func (w *workspace) compareFigures(ours, theirs string) {
	got, want := w.flatJSON(ours), w.flatJSON(theirs)
	for key, published := range want {
		value, ok := got[key]
		tieBroken := strings.Contains(key, "severity_score") || strings.Contains(key, "cwe_coverage") || path.Base(ours) == "run_overlap.json"
		switch {
		case !ok:
			w.Errorf("%s lacks %s", ours, key)
		case path.Base(key) == "severity_score":
			least, most := got[path.Join(path.Dir(key), "severity_min")], got[path.Join(path.Dir(key), "severity_max")]
			if published < least-1e-9 || published > most+1e-9 || value < least-1e-9 || value > most+1e-9 {
				w.Errorf("%s: severity %v, published %v, range %v..%v", ours, value, published, least, most)
			}
		case !tieBroken && math.Abs(value-published) > 1e-9*max(1, published):
			w.Errorf("%s: %s is %v, published %v", ours, key, value, published)
		}
	}
}

// flatJSON returns a document's values by their paths. What is no number counts as 0.
func (w *workspace) flatJSON(name string) map[string]float64 {
	flat := map[string]float64{}
	var walk func(at string, raw json.RawMessage)
	walk = func(at string, raw json.RawMessage) {
		var object map[string]json.RawMessage
		var objects []map[string]json.RawMessage
		var number float64
		if json.Unmarshal(raw, &objects) == nil && len(objects) == 1 {
			object = objects[0] // the one replicate
		} else if json.Unmarshal(raw, &object) != nil {
			_ = json.Unmarshal(raw, &number)
			flat[at] = number
		}
		for key, value := range object {
			walk(path.Join(at, key), value)
		}
	}
	data, err := os.ReadFile(w.path(name))
	w.must(err)
	walk("", data)
	return flat
}

// verdictsByTitle lists a matchings file with titles in place of uuids, which EthiBench draws at random.
func (w *workspace) verdictsByTitle(root, name string) []string {
	parsed, err := os.ReadFile(w.path(root, path.Dir(path.Dir(name)), ethibench.FindingsFile))
	w.must(err)
	titles := map[string]string{}
	for line := range strings.Lines(string(parsed)) {
		var finding struct{ UUID, Title string }
		w.must(json.Unmarshal([]byte(line), &finding))
		titles[finding.UUID] = finding.Title
	}
	data, err := os.ReadFile(w.path(root, name))
	w.must(err)
	var replicates []map[string]ethibench.Selection
	w.must(json.Unmarshal(data, &replicates))
	var verdicts []string
	for uuid, selection := range replicates[0] {
		verdicts = append(verdicts, fmt.Sprint(titles[uuid], slices.Sorted(slices.Values(selection.Selected))))
	}
	slices.Sort(verdicts)
	return verdicts
}
