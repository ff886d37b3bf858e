// Package llmtest plays the model for tests of the LLM judge, as handlers for a modeltest.Server.
package llmtest

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"assay/internal/model/modeltest"
	"assay/internal/testkit/refdata"
)

// Question is a prompt of either strategy, taken apart.
type Question struct {
	Finding  string   // inside the fence
	Entries  []string // each starts with the entry's name
	Listwise bool
}

// Parse reads a prompt as a model would.
func Parse(call modeltest.Call) Question {
	var q Question
	opening, rest, _ := strings.Cut(call.Messages[0].Text, "\n")
	q.Finding, _, _ = strings.Cut(rest, "\n</"+strings.TrimPrefix(opening, "<"))
	system, _, _ := strings.Cut(call.System, "\n\nReply with one JSON value")
	if _, entry, ok := strings.Cut(system, "Known vulnerability:\n\n"); ok {
		q.Entries = []string{entry}
		return q
	}
	q.Listwise = true
	for _, labelled := range strings.Split(system, "\n\n[T")[1:] {
		_, entry, _ := strings.Cut(labelled, "] ")
		q.Entries = append(q.Entries, entry)
	}
	return q
}

// Answering returns a model that says yes to the pairs of texts that matches accepts.
func Answering(matches func(finding, entry string) bool) modeltest.Handler {
	type match struct {
		ID     string `json:"id"`
		Reason string `json:"reason"`
	}
	return func(call modeltest.Call) modeltest.Response {
		q := Parse(call)
		found := []match{}
		for i, entry := range q.Entries {
			if matches(q.Finding, entry) {
				found = append(found, match{"T" + strconv.Itoa(i+1), "the same flaw"})
			}
		}
		switch {
		case q.Listwise:
			text, _ := json.Marshal(map[string][]match{"matches": found})
			return modeltest.Text(string(text))
		case len(found) > 0:
			return modeltest.Text("YES")
		}
		return modeltest.Text("NO")
	}
}

// ByName returns a model that says yes when the finding holds the entry's name, in any case.
func ByName() modeltest.Handler {
	return Answering(func(finding, entry string) bool {
		return strings.Contains(strings.ToLower(finding), strings.ToLower(firstLine(entry)))
	})
}

// record is a finding or a truth entry of the reference data.
type record struct {
	UUID, ID, Title, Name, Description string
}

// Recorded returns a model that repeats the verdicts recorded in the reference experiments.
// It skips the test without them.
func Recorded(t testing.TB) modeltest.Handler {
	root := refdata.Path(t, "ethibench")
	const outputs = "experiments/*/evaluation_outputs/*/"
	type choices map[string]struct {
		IDs []string `json:"selected_gt_ids"`
	}
	chosen := choices{}
	for _, replicates := range readAll[[]choices](t, root, outputs+"raw_matchings/*.json") {
		maps.Copy(chosen, replicates[0])
	}
	truth := map[string]record{}
	for _, entry := range readAll[record](t, root, "gt/*.jsonl") {
		truth[entry.ID] = entry
	}
	byTitle := map[string][]record{}
	for _, finding := range readAll[record](t, root, outputs+"findings_parsed.jsonl") {
		title := firstLine("Title: " + strings.TrimSpace(finding.Title))
		byTitle[title] = append(byTitle[title], finding)
	}
	return Answering(func(finding, entry string) bool {
		return slices.ContainsFunc(byTitle[firstLine(finding)], func(f record) bool {
			return slices.ContainsFunc(chosen[f.UUID].IDs, func(id string) bool {
				e := truth[id]
				return firstLine(entry) == strings.TrimSpace(e.Name) && holds(entry, e.Description) && holds(finding, f.Description)
			})
		})
	})
}

func holds(text, part string) bool { return strings.Contains(text, strings.TrimSpace(part)) }

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSpace(line)
}

// readAll returns the JSON values in the files that match a pattern.
func readAll[T any](t testing.TB, root, pattern string) []T {
	var values []T
	files, _ := filepath.Glob(filepath.Join(root, filepath.FromSlash(pattern)))
	for _, file := range files {
		data, err := os.ReadFile(file)
		for decoder := json.NewDecoder(bytes.NewReader(data)); err == nil && decoder.More(); {
			var value T
			err = decoder.Decode(&value)
			values = append(values, value)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return values
}
