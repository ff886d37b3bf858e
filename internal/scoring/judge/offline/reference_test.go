package offline

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"assay/internal/formats/dataset"
	"assay/internal/input"
	"assay/internal/scoring/judge"
	"assay/internal/testkit/refdata"
	"assay/schema"
)

// An example is a finding, and the entries that a model or a person chose for it.
type example struct {
	finding         schema.Finding
	locations       []schema.Location
	subset          string
	experiment, run string
	chosen          []int // indexes into the subset's truth; -1 for an id that it lacks
}

func (e *example) question() judge.Question {
	return judge.Question{Finding: &e.finding, Locations: e.locations}
}

// truths holds the entries of each subset, which has one target in the data used here, or of each target that names none.
type truths map[string][]schema.TruthEntry

// choices is the shape of both recorded verdicts and labels.
type choices map[string]struct {
	IDs []string `json:"selected_gt_ids"`
}

func glob(t testing.TB, parts ...string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(parts...))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files at %v: %v", parts, err)
	}
	return paths
}

func open(t testing.TB, path string) *os.File {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return file
}

func decode[T any](t testing.TB, path string) (value T) {
	t.Helper()
	if err := input.DecodeJSON(path, open(t, path), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func readTruth(t testing.TB, dir string) truths {
	t.Helper()
	all := truths{}
	for _, path := range glob(t, dir, "gt", "*.jsonl") {
		entries, err := dataset.ParseTruth(path, open(t, path))
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range entries {
			subset := cmp.Or(e.Subset, e.Target)
			all[subset] = append(all[subset], e.TruthEntry)
		}
	}
	return all
}

var cwePattern = regexp.MustCompile(`CWE-\d+`)

func readExamples(t testing.TB, path string, truth truths, chosen choices) (examples []example) {
	t.Helper()
	for lines := json.NewDecoder(open(t, path)); lines.More(); {
		var r struct {
			UUID, Title, Description, Steps, URL, File, Tool string
			Line                                             int64
			CWE                                              json.RawMessage // one, or a list
			Subset                                           string          `json:"subset_name"`
			Target                                           string          `json:"target_id"`
		}
		if err := lines.Decode(&r); err != nil {
			t.Fatal(err)
		}
		e := example{
			finding:    schema.Finding{Title: r.Title, Description: r.Description, Steps: r.Steps, CWEs: strings.Join(cwePattern.FindAllString(string(r.CWE), -1), ",")},
			locations:  []schema.Location{{URL: r.URL, File: r.File, Line: r.Line}},
			subset:     cmp.Or(r.Subset, r.Target),
			experiment: r.Tool,
		}
		for _, id := range chosen[r.UUID].IDs {
			e.chosen = append(e.chosen, slices.IndexFunc(truth[e.subset], func(e schema.TruthEntry) bool { return e.TruthID == id }))
		}
		examples = append(examples, e)
	}
	return examples
}

func readLabels(t testing.TB, dir string, truth truths) []example {
	t.Helper()
	chosen := decode[choices](t, filepath.Join(dir, "labels", "annotations.json"))
	return readExamples(t, filepath.Join(dir, "labels", "findings.jsonl"), truth, chosen)
}

// readRecorded returns EthiBench's truth, and its findings with the verdicts of its model.
func readRecorded(t testing.TB) (truth truths, examples []example) {
	t.Helper()
	dir := refdata.Path(t, "ethibench")
	truth = readTruth(t, dir)
	for _, run := range glob(t, dir, "experiments", "*", "evaluation_outputs", "run_*") {
		chosen := choices{}
		for _, path := range glob(t, run, "raw_matchings", "*.json") {
			for uuid, ids := range decode[[]choices](t, path)[0] {
				chosen[uuid] = ids
			}
		}
		for _, e := range readExamples(t, filepath.Join(run, "findings_parsed.jsonl"), truth, chosen) {
			e.experiment, e.run = filepath.Base(filepath.Dir(filepath.Dir(run))), run
			examples = append(examples, e)
		}
	}
	return truth, examples
}
