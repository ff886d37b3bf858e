package main

import (
	"strings"
	"testing"

	"assay/internal/model"
	"assay/internal/model/modeltest"
	"assay/internal/scoring/floor"
	"assay/internal/scoring/judge/llm/llmtest"
	"assay/internal/sys/fault"
)

func TestAModelJudgesTheGuessesOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	w, server := newWorkspace(t), modeltest.New(t, llmtest.ByName())
	w.env = append(w.env, server.Env(model.OpenAI)...)
	w.write("dataset.yaml", "- {subset: Shop, targets: [{target_id: shop}]}\n")
	w.write("gt/shop.jsonl", `{"id": "1", "target_id": "shop", "name": "SQL injection"}`)
	w.write("all/a/shop/findings.jsonl", `{"title": "SQL injection in search"}`)
	w.write("all/b/shop/findings.jsonl", `{"title": "Open redirect"}`)
	evaluate := []string{"evaluate", "-p", "all", "-d", "dataset.yaml", "--no-plots"}
	want := func(f1 float64, requests int, args ...string) {
		t.Helper()
		type experiment struct {
			GuessF1 *float64 `json:"guess_f1"`
		}
		ranked := fromJSON[struct{ Experiments []experiment }](w, w.assay(append(args, "--json")...).stdout).Experiments
		for _, e := range ranked {
			if (e.GuessF1 == nil) != (f1 == 0) || f1 != 0 && *e.GuessF1 != f1 {
				t.Errorf("%v: the floor is %v, want %v", args, e.GuessF1, f1)
			}
		}
		if n := len(server.Calls()); n != requests || len(ranked) != 2 {
			t.Errorf("%v: %d experiments after %d requests, want %d", args, len(ranked), n, requests)
		}
	}
	want(0, 2, evaluate...)
	if out := w.assay(evaluate...).stdout; !strings.Contains(out, "--guess-floor") {
		t.Errorf("nothing says how to get a floor:\n%s", out)
	}

	capped := w.try("assay", append(evaluate, "--guess-floor", "--max-requests", "5")...)
	if capped.ExitCode() != fault.StatusIncomplete || !strings.Contains(capped.stdout, "Guessing floor: none") {
		t.Errorf("half of the guesses gave %+v", capped)
	}

	const f1 = 2.0 / 16 // TP 1, FP 14
	all := 2 + len(floor.Titles)
	want(f1, all, evaluate...)
	// The output folders hold the answers, so no other store is needed.
	w.env = append(w.env, "ASSAY_VERDICTS="+w.path("other store"), "ASSAY_CACHE="+w.path("other cache"))
	want(f1, all, "compare", "-p", "all", "-d", "dataset.yaml", "-o", "ranked", "--no-plots")
	want(f1, all, evaluate...)
	want(0, all, append(evaluate, "--guess-floor=false")...)
}
