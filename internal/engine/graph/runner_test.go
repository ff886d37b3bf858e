package graph

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/engine/artifact"
	"assay/internal/engine/cache"
	"assay/internal/engine/stage"
)

var errBad = errors.New("bad input")

// shout joins its inputs, in capitals.
var shout = stage.Stage{
	Name: "shout", Inputs: []stage.Port{stage.Files("text")}, Outputs: []stage.Port{stage.Files("files")},
	Run: func(_ context.Context, job *stage.Job) error {
		var all []byte
		for _, in := range job.Files("text") {
			data, err := in.Bytes()
			if err != nil {
				return err
			}
			all = append(all, data...)
		}
		if string(all) == "bad" {
			return errBad
		}
		job.WriteFile("out", []byte(strings.ToUpper(string(all))))
		return nil
	},
}

const twoSteps = `
sources: [text]
steps:
  part: {stage: shout, each: run, in: {text: text}}
  whole: {stage: shout, in: {text: part}}
`

// runTwoSteps runs the graph in a new runner, on the runs 10 and 9.
func runTwoSteps(t *testing.T, dir, ninth, tenth string) (*Result, Counts, error) {
	t.Helper()
	g, err := Parse("g.yaml", []byte(twoSteps))
	if err != nil {
		t.Fatal(err)
	}
	source := func(run, text string) Source {
		return Source{Name: "text", Partition: Partition{"e", run}, Files: []artifact.File{artifact.FromBytes("in", []byte(text))}}
	}
	runner := NewRunner(&cache.Cache{Dir: dir}, []stage.Stage{shout}, false)
	result, err := runner.Run(t.Context(), Request{Graph: g, Sources: []Source{source("10", tenth), source("9", ninth)}})
	return result, runner.Counts(), err
}

func expectWhole(t *testing.T, result *Result, want string) {
	t.Helper()
	if got, err := result.Files("whole")[0].Bytes(); string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestOnlyWhatChangedRunsAgain(t *testing.T) {
	dir := t.TempDir()
	for _, step := range []struct {
		tenth, whole string
		want         Counts
	}{
		{"b", "AB", Counts{Ran: 3}},
		{"b", "AB", Counts{Cached: 3}},
		{"c", "AC", Counts{Ran: 2, Cached: 1}},
		{"C", "AC", Counts{Ran: 1, Cached: 2}}, // the same result stops the change
	} {
		result, counts, err := runTwoSteps(t, dir, "a", step.tenth)
		if err != nil || counts != step.want {
			t.Fatalf("%+v: got %+v, %v", step, counts, err)
		}
		expectWhole(t, result, step.whole)
	}
}

func TestFailureStopsOnlyWhatNeedsIt(t *testing.T) {
	dir := t.TempDir()
	for _, want := range []Counts{{Ran: 2}, {Ran: 1, Cached: 1}} { // a failure is never cached
		result, counts, err := runTwoSteps(t, dir, "a", "bad")
		if !errors.Is(err, errBad) || counts != want || len(result.Files("part")) != 1 || result.Files("whole") != nil {
			t.Errorf("got %+v, %v; want %+v", counts, err, want)
		}
	}
}

func TestLostBlobsAreRebuilt(t *testing.T) {
	dir := t.TempDir()
	result, _, err := runTwoSteps(t, dir, "a", "b")
	if err != nil || os.RemoveAll(filepath.Join(dir, "blobs-v1")) != nil {
		t.Fatal(err)
	}
	expectWhole(t, result, "AB")
}
