package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestTheExampleWorkflowPassesAToolAndFailsAWorseOne(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	text, err := os.ReadFile("../../examples/ci/assay.yml")
	w.must(err)
	var workflow struct {
		Env  map[string]string
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	w.must(yaml.Unmarshal(text, &workflow))
	for name, value := range workflow.Env {
		w.env = append(w.env, name+"="+value)
	}
	w.env = append(w.env, "GITHUB_STEP_SUMMARY=summary.md")
	// job runs the steps that call assay on a fresh checkout, and returns the status of the last.
	job := func() (status int) {
		w.must(os.RemoveAll(w.path("candidate")))
		for _, step := range workflow.Jobs["gate"].Steps {
			if !strings.HasPrefix(step.Run, "assay ") {
				continue
			}
			if status != 0 {
				t.Fatalf("the step before %q failed", step.Run)
			}
			status = w.try("bash", "-eo", "pipefail", "-c", step.Run).ExitCode()
		}
		return status
	}

	const sqli, xss = `{"title": "SQL injection", "cwe": 89, "file": "db.py"}` + "\n", `{"title": "XSS", "cwe": 79, "file": "view.py"}` + "\n"
	w.write("bench/dataset.yaml", "- {subset: web, weight: 1, targets: [{target_id: shop, vars: {source: my shop}}]}\n")
	w.write("bench/gt/shop.csv", "id,name,cwe,file\nsqli,SQL injection,89,db.py\nxss,Stored XSS,79,view.py\n")
	w.write("scan", "#!/bin/sh\ncp \"$1/flaws\" \"$2/findings.jsonl\"\necho '{\"total_cost\": 2}' > \"$2/metrics.json\"\n")
	w.must(os.Chmod(w.path("scan"), 0o755))
	w.write("my shop/flaws", sqli+xss)

	if status := job(); status != 2 || !strings.Contains(w.read("comment.md"), "there is no baseline") {
		t.Fatalf("with no baseline: status %d\n%s", status, w.read("comment.md"))
	}
	w.assay("gate", "candidate", "--baseline", "bench/baseline.json", "--update-baseline")
	if status := job(); status != 0 || !strings.HasPrefix(w.read("comment.md"), "### Gate passed") {
		t.Errorf("unchanged: status %d\n%s", status, w.read("comment.md"))
	}
	w.write("my shop/flaws", sqli)
	if status := job(); status != 1 || !strings.Contains(w.read("summary.md"), "no longer found: xss on shop") {
		t.Errorf("worse: status %d\n%s", status, w.read("summary.md"))
	}
	if kept, _ := filepath.Glob(w.path(".assay", "cache", "*")); kept == nil {
		t.Error("the folder that the workflow keeps holds no cache")
	}
}
