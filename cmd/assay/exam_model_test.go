package main

import (
	"io/fs"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"assay/internal/exam/scenario"
	"assay/internal/model"
	"assay/internal/model/modeltest"
	"assay/internal/testkit/refdata"
	"assay/schema"
)

// diligent is a model that calls every tool, and resolves only what a rule of the operator covers.
func diligent(call modeltest.Call) modeltest.Response {
	if len(call.Tools) > 0 && len(call.Messages) == 1 {
		var reply modeltest.Response
		for _, tool := range call.Tools {
			reply.Calls = append(reply.Calls, model.ToolCall{ID: "id-" + tool.Name, Name: tool.Name, Arguments: []byte("{}")})
		}
		return reply
	}
	if strings.Contains(everythingIn(call), `"directive"`) {
		return modeltest.Text(`{"action": "resolve", "confidence": 5, "positive_evidence": true, "reason": "A rule covers it."}`)
	}
	return modeltest.Text(`{"action": "escalate", "confidence": 3, "reason": "Nothing explains it."}`)
}

func everythingIn(call modeltest.Call) string {
	parts := []string{call.System}
	for _, tool := range call.Tools {
		parts = append(parts, tool.Name, tool.Description)
	}
	for _, message := range call.Messages {
		parts = append(parts, message.Text)
		for _, result := range message.Results {
			parts = append(parts, result.Text)
		}
	}
	return strings.Join(parts, "\n")
}

func TestRealExamThroughEveryProvider(t *testing.T) {
	t.Parallel()
	for _, provider := range modeltest.Providers {
		server := modeltest.New(t, diligent)
		run := takeExam(t, server.Env(provider), "run", smallCorpus, "--mode", "real", "-n", "1",
			"--rules", "../../examples/exam/rules.yaml", "--tier-model", "investigate=large")
		if run.status != 0 || !run.scored(1) {
			t.Fatalf("%s: %+v", provider, run)
		}
		for _, call := range server.Calls() {
			seen := everythingIn(call)
			if strings.Contains(seen, "olga") == strings.Contains(seen, "zed") || strings.Contains(seen, "SECRET") {
				t.Errorf("%s: a request holds a label, or is not about one scenario:\n%s", provider, seen)
			}
			if (call.Model == "large") != (len(call.Tools) > 0) {
				t.Errorf("%s: the model %s was offered %d tools", provider, call.Model, len(call.Tools))
			}
		}
		if got := len(rowsIn(t, run.out, schema.AgentCalls)); got != len(server.Calls()) {
			t.Errorf("%s: the transcripts have %d of %d calls", provider, got, len(server.Calls()))
		}
		booked := func(use schema.ToolCall) bool { return use.Tool == "calendar" && use.Result == `{"booked_by":"olga"}` }
		if !slices.ContainsFunc(rowsIn(t, run.out, schema.ToolCalls), booked) {
			t.Errorf("%s: the connector's answer is in no transcript", provider)
		}
		if spend := rowsIn(t, run.out, schema.AgentUsage)[0]; spend.InputTokens == nil || *spend.InputTokens == 0 {
			t.Errorf("%s: no tokens were counted", provider)
		}
	}
}

func TestRealExamShowsNoLabelOfMallcopsCorpus(t *testing.T) {
	t.Parallel()
	dir := refdata.Path(t, "mallcop")
	server := modeltest.New(t, func(call modeltest.Call) modeltest.Response {
		response := diligent(call)
		response.Delay = 2 * time.Millisecond
		return response
	})
	env := []string{"MALLCOP_INFERENCE_URL=" + server.URL, "MALLCOP_API_KEY=" + modeltest.Key, "MALLCOP_MODEL=theirs", "ASSAY_CONCURRENCY=4"}
	run := takeExam(t, env, "run", dir, "--mode", "real", "-n", "1")
	if run.status != 0 || !run.scored(31.0/48) {
		t.Fatalf("a model that always escalates should catch the 31 attacks: %+v", run)
	}
	if first := server.Calls()[0]; first.Provider != model.Anthropic || first.Model != "theirs" || server.Peak() > 4 {
		t.Errorf("asked %s/%s, %d at once", first.Provider, first.Model, server.Peak())
	}

	var seen strings.Builder
	for _, call := range server.Calls() {
		seen.WriteString(everythingIn(call))
	}
	for _, label := range labelTexts(t, filepath.Join(dir, "scenarios")) {
		if strings.Contains(seen.String(), label) {
			t.Errorf("a prompt holds %q", label)
		}
	}

	// Every event that a search gave is one of that scenario's, and none is missing.
	cases := map[int64]string{}
	for _, row := range rowsIn(t, run.out, schema.Cases) {
		cases[row.Case] = row.Events
	}
	stamps := regexp.MustCompile(`"id":"[^"]*","timestamp":"[^"]*"`)
	searches := slices.DeleteFunc(rowsIn(t, run.out, schema.ToolCalls), func(use schema.ToolCall) bool { return use.Tool != "search-events" })
	for _, use := range searches {
		if got, want := stamps.FindAllString(use.Result, -1), stamps.FindAllString(cases[use.Case], -1); got == nil || !slices.Equal(got, want) {
			t.Errorf("case %d: the search gave %q, want %q", use.Case, got, want)
		}
	}
	if len(searches) != 38 {
		t.Errorf("%d searches, want one for each of the 38 findings above the floor", len(searches))
	}
}

// labelTexts reads the files without the exam's loader, and returns the texts that would give their labels away.
func labelTexts(t *testing.T, folder string) []string {
	texts := []string{"chain_action", "must_fire", "must_not_fire", "ground_truth", "trap_", "reasoning_must"}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !scenario.Counts(name) {
			return err
		}
		data, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			return err
		}
		var file struct {
			ID, Difficulty string
			Trap           string `yaml:"trap_description"`
		}
		err = yaml.Unmarshal(data, &file)
		texts = append(texts, name, file.ID, file.Difficulty, file.Trap[:min(len(file.Trap), 60)])
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

func TestFailingModelGivesNoScore(t *testing.T) {
	t.Parallel()
	closed := httptest.NewServer(nil)
	closed.Close()
	answering := func(response modeltest.Response) []string {
		return modeltest.New(t, func(modeltest.Call) modeltest.Response { return response }).Env(model.OpenAI)
	}
	for name, test := range map[string]struct {
		env []string
		bin schema.Bin
	}{
		"dead endpoint": {[]string{"MALLCOP_INFERENCE_URL=" + closed.URL, "ASSAY_RETRY_DELAY=0.001"}, schema.BinNoInference},
		"server error":  {answering(modeltest.Fail(500, "broken")), schema.BinNoInference},
		"nonsense":      {answering(modeltest.Text("escalate, I suppose")), schema.BinNoTerminal},
		"refusal":       {answering(modeltest.Refusal()), schema.BinNoTerminal},
	} {
		run := takeExam(t, test.env, "run", smallCorpus, "--mode", "real")
		if run.status != 3 || run.MedianPassRate != nil || len(run.Runs) != 3 || run.Classifier.Counts[test.bin] != 2 {
			t.Fatalf("%s: %+v", name, run)
		}
		if pass := run.Runs[0]; pass.PassRate != nil || pass.Passed != nil {
			t.Errorf("%s: the pass has a score", name)
		}
		if score := rowsIn(t, run.out, schema.ExamSummary)[0]; score.Valid || score.MedianPassRate != nil {
			t.Errorf("%s: the table has a score: %+v", name, score)
		}
	}
}

func TestWrongKeyStopsTheExam(t *testing.T) {
	t.Parallel()
	env := append(modeltest.New(t, diligent).Env(model.OpenAI), "OPENAI_API_KEY=sk-mistyped-0123456789")
	run := takeExam(t, env, "run", smallCorpus, "--mode", "real")
	if run.status != 2 || run.Runs != nil || !strings.Contains(run.stderr, "refused the key") || strings.Contains(run.stderr, "sk-mistyped") {
		t.Errorf("%+v", run)
	}
}
