package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"assay/internal/engine/graph"
	"assay/internal/render/markup"
	"assay/internal/scoring/audit"
	"assay/internal/scoring/audit/audittest"
	"assay/internal/testkit/browsertest"
	"assay/internal/testkit/refdata"
	"assay/schema"
	"assay/stages/page"
)

type chosenIDs map[string]struct {
	IDs []string `json:"selected_gt_ids"`
}

func sampleIn(w *workspace, folder string) []string {
	return fromJSON[audit.Record](w, w.read(folder+"/draw.json")).Sample
}

// labelAll gives each finding of a sample the same label.
func labelAll(w *workspace, folder, ids string) {
	var labels []string
	for _, uuid := range sampleIn(w, folder) {
		labels = append(labels, fmt.Sprintf(`%q: {"selected_gt_ids": %s}`, uuid, ids))
	}
	w.write(folder+"/annotations.json", "{"+strings.Join(labels, ",\n")+"}")
}

func TestAnAuditedPageHasAllOfThePagesInputs(t *testing.T) {
	for _, port := range page.Stage.Inputs {
		if graph.Builtin("audit-apply").Step("page").In[port.Name] == nil {
			t.Errorf("pipelines/audit-apply.yaml does not give the page %s", port.Name)
		}
	}
}

func TestAuditByKeyboard(t *testing.T) {
	t.Parallel()
	b, w := browsertest.Start(t), demoWorkspace(t)
	const agent, reports = "experiments/eager-agent", "experiments/eager-agent/run_1/bookshop/findings.jsonl"
	w.write(reports, w.read(reports)+fmt.Sprintf("{\"title\": %q, \"description\": %[1]q}\n", browsertest.Hostile))
	w.assay("evaluate", agent, "-d", "dataset.yaml", "--no-plots")
	w.assay("audit", agent, "-d", "dataset.yaml")

	b.Visit(w.path("audit/audit.html"), "")
	b.Press(kb.Enter)
	b.ExpectWithin(".message", "Choose an entry")
	// Unlike a keyboard, chromedp types a key that the page has taken, so the slash must be deleted.
	ways := []struct {
		keys    string
		entries int
	}{{"1" + kb.Enter, 1}, {"n", 0}, {"1232" + kb.Enter, 2}, {kb.ArrowDown + kb.ArrowDown + " " + kb.Enter, 1}, {"/" + kb.Backspace + "in" + kb.Enter + "1" + kb.Enter, 1}}
	for i := range 60 {
		if i == 31 {
			b.Reload()
		}
		b.ExpectWithin(".count", fmt.Sprintf("Finding %d of 60", i+1), fmt.Sprintf("%d labelled", i))
		b.Press(ways[i%len(ways)].keys)
	}
	b.Visit(w.path("audit/audit.html"), "#label?finding=3")
	b.ExpectWithin(".count", "2 entries chosen", "60 labelled")
	b.Download("s", w.path("audit"), "annotations.json")
	saved := fromJSON[chosenIDs](t, w.read("audit/annotations.json"))
	for i, uuid := range sampleIn(w, "audit") {
		if got, want := len(saved[uuid].IDs), ways[i%len(ways)].entries; got != want {
			t.Errorf("finding %d has %d entries, want %d", i+1, got, want)
		}
	}

	got := fromJSON[struct {
		Corrected schema.CorrectedScore `json:"corrected"`
	}](t, w.assay("audit", "--apply", "audit", "--json").stdout).Corrected
	if got.Labels != 60 || got.F1Low >= got.F1 || got.F1High <= got.F1 {
		t.Errorf("got %+v", got)
	}
	b.Visit(w.path(agent, "evaluation_outputs/report.html"), "")
	b.ExpectWithin("#audit", markup.Percent(got.F1), markup.Percent(got.F1Low)+" to "+markup.Percent(got.F1High))
	b.Click("#audit .tiles a")
	b.Click("#audit td a")
	b.ExpectTrue(`document.querySelectorAll("#findings .row").length > 0 && location.hash.startsWith("#findings?")`)
}

// scoredCase evaluates an experiment, and reads the tables that an audit reads.
func scoredCase(w *workspace, dir, dataset, judge string) audittest.Case {
	out := w.path("out", judge, filepath.Base(dir))
	w.assay("evaluate", dir, "-d", dataset, "--judge", judge, "--no-plots", "-o", out)
	return audittest.Case{Targets: rowsIn(w, out, schema.Targets), Tables: audit.Tables{
		Truth: rowsIn(w, out, schema.Truth), Attempts: rowsIn(w, out, schema.Attempts), Findings: rowsIn(w, out, schema.Findings),
		Verdicts: rowsIn(w, out, schema.Verdicts), Judgings: rowsIn(w, out, schema.Judgings),
	}}
}

// labelledCases makes an experiment of each tool in a labelled set.
func labelledCases(t *testing.T, dir, judge string) (cases []audittest.Case) {
	w := newWorkspace(t)
	w.must(os.CopyFS(w.dir, os.DirFS(dir)))
	files, tools := map[string]string{}, map[string]bool{}
	for line := range strings.Lines(w.read("labels/findings.jsonl")) {
		f := fromJSON[struct {
			Tool   string `json:"tool"`
			Target string `json:"target_id"`
		}](t, line)
		files[f.Tool+"/"+f.Target] += line
		tools[f.Tool] = true
	}
	for folder, lines := range files {
		w.write("tools/"+folder+"/findings.jsonl", lines)
	}
	labels := fromJSON[chosenIDs](t, w.read("labels/annotations.json"))
	for _, tool := range slices.Sorted(maps.Keys(tools)) {
		c := scoredCase(w, "tools/"+tool, "dataset.yaml", judge)
		for _, f := range c.Findings {
			for _, id := range labels[f.FindingID].IDs {
				if slices.ContainsFunc(c.Truth, func(e schema.TruthEntry) bool { return e.TruthID == id && e.Target == f.Target && e.IsVulnerable }) {
					c.Right = append(c.Right, schema.Verdict{Run: f.Run, Replicate: 1, Target: f.Target, FindingID: f.FindingID, TruthID: id, Verdict: schema.Match})
				}
			}
		}
		cases = append(cases, c)
	}
	return cases
}

func TestAuditsHoldOnTheLabelledSets(t *testing.T) {
	t.Parallel()
	const draws = 100
	for _, set := range [][2]string{{"realvuln", "offline"}, {"realvuln", "rules"}, {"martian", "offline"}} {
		audittest.Check(t, set[0]+", "+set[1], labelledCases(t, refdata.Path(t, "labelled/"+set[0]), set[1]), draws)
	}
	w, data := newWorkspace(t), refdata.Path(t, "ethibench")
	experiments, _ := filepath.Glob(filepath.Join(data, "experiments", "*"))
	var cases []audittest.Case
	for _, dir := range experiments {
		c := scoredCase(w, dir, filepath.Join(data, "dataset.yaml"), "offline")
		c.Right = scoredCase(w, dir, filepath.Join(data, "dataset.yaml"), "recorded").Verdicts
		cases = append(cases, c)
	}
	audittest.Check(t, "EthiBench, offline against the recorded model", cases, draws)
}
