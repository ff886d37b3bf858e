package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"assay/internal/model"
	"assay/internal/model/modeltest"
	"assay/internal/scoring/judge/llm/llmtest"
	"assay/internal/testkit/browsertest"
)

const (
	rowTitles  = "#findings .row bdi"
	banner     = "Banner shows the server release"
	alphaPage  = "results/runs/alpha #1/evaluation_outputs/report.html"
	comparison = "results/comparison/report.html"
)

// judgedResults has three tools that a model judged twice, on truth with traps. One lacks a target in a run,
// and the model refuses to judge one of its findings.
func judgedResults(t *testing.T) *workspace {
	w := newWorkspace(t)
	server := modeltest.New(t, func(call modeltest.Call) modeltest.Response {
		if strings.Contains(llmtest.Parse(call).Finding, "Odd redirect") {
			return modeltest.Refusal()
		}
		return llmtest.ByName()(call)
	})
	w.env = append(w.env, server.Env(model.Anthropic)...)
	w.write("dataset.yaml", "- {subset: Web, weight: 3, targets: [{target_id: shop}]}\n- {subset: Blogs, weight: 1, targets: [{target_id: blog}]}\n")
	w.write("gt/truth.csv", `id,target_id,name,category,cwe,cvss,is_vulnerable,file,description
sqli,shop,SQL injection,Injection,CWE-89,9.8,true,login.py,A quote in the login form ends the query
auth,shop,Login bypass,Access,CWE-20,critical,true,auth.py,Any password is accepted
xss,shop,Stored XSS,Injection,CWE-79,6.1,true,review.py,Reviews are not escaped
leak,shop,Version disclosure,Exposure,CWE-200,3.1,true,main.py,The server banner names its release
trap1,shop,Prepared query,Injection,CWE-89,,false,search.py,The search looks unsafe
trap2,shop,Signed cookie,Access,CWE-565,,false,cookie.py,The cookie looks forgeable
csrf,blog,Forged comment,Access,CWE-352,5,true,comment.py,Comments need no token
`)
	for folder, titles := range map[string][]string{
		"alpha #1/run_1/shop": {"SQL injection and login bypass", banner, "Prepared query is unsafe", "Prepared query again"},
		"alpha #1/run_1/blog": {"Forged comment", browsertest.Hostile},
		"alpha #1/run_2/shop": {"SQL injection", "Stored XSS", "Stored XSS again", "Odd redirect"},
		"alpha #1/run_3/shop": {"SQL injection and stored XSS", "SQL injection"},
		"alpha #1/run_3/blog": {},
		"beta/run_1/shop":     {"Login bypass"},
		"beta/run_1/blog":     {"Forged comment"},
		"beta/run_2/shop":     {"Login bypass", "Version disclosure", "Noise"},
		"beta/run_2/blog":     {"Forged comment"},
		"gamma/run_1/shop":    {"Noise"},
	} {
		var lines strings.Builder
		for _, title := range titles {
			fmt.Fprintf(&lines, "{\"title\": %q, \"description\": \"Seen by hand.\"}\n", title)
		}
		w.write("results/runs/"+folder+"/findings.jsonl", lines.String())
		w.write("results/runs/"+folder+"/metrics.json", fmt.Sprintf(`{"total_cost": %d}`, 1+len(titles)))
	}
	w.try("assay", "evaluate", "-p", "results/runs", "-d", "dataset.yaml", "--judge", "llm", "--replicates", "2", "--no-plots")
	w.try("assay", "compare", "-p", "results/runs", "-o", "results/comparison", "--no-plots")
	return w
}

func TestPages(t *testing.T) {
	t.Parallel()
	b := browsertest.Start(t)
	w := judgedResults(t)
	for _, check := range []func(*workspace, *browsertest.Browser){
		countsLeadToTheirRows, aRowShowsItsEvidence, filtersCombine, theAddressIsTheState, twoToolsHeadToHead, onAPhone, otherScoringRules, theWayThereAndBack,
	} {
		check(w, b)
	}
}

func wantCounts(w *workspace, counts, wanted []browsertest.Count) {
	w.Helper()
	for _, want := range wanted {
		got := slices.DeleteFunc(slices.Clone(counts), func(c browsertest.Count) bool { return c.Link != want.Link })
		if !slices.ContainsFunc(got, func(c browsertest.Count) bool { return c.Text == want.Text && c.Rows == want.Rows }) {
			w.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func countsLeadToTheirRows(w *workspace, b *browsertest.Browser) {
	b.Visit(w.path(alphaPage), "")
	// Three runs and two replicates give six rows for each unit of a mean.
	wantCounts(w, b.WalkCounts(), []browsertest.Count{
		{Link: "#findings?show=tp", Text: "2", Rows: 12},
		{Link: "#findings?runs=pooled&show=tp", Text: "4", Rows: 8},
		{Link: "#findings?replicate=2&run=run_2&show=missed,elsewhere&target=blog", Text: "1", Rows: 1},
		{Link: "#cases?show=avoided", Text: "2", Rows: 12},
		{Link: "#entries?found=none", Text: "1", Rows: 1},
	})
	for _, caveat := range regexp.MustCompile(`(?m)^> (.*)`).FindAllStringSubmatch(w.read(strings.Replace(alphaPage, "report.html", "summary.md", 1)), -1) {
		b.ExpectWithin("header .warning", strings.ReplaceAll(caveat[1], `\`, ""))
	}
	b.ExpectWithin("header .warning", "undecided", "1 missing target")

	b.Visit(w.path(comparison), "")
	if counts := b.WalkCounts(); len(counts) != 3*3 {
		w.Errorf("the ranking links %d counts", len(counts))
	}

	// Two findings hit one trap, and a third names a real entry's place with another CWE.
	w.write("scanner/run_1/shop/findings.csv", "title,cwe,file\nA,89,search.py\nB,89,search.py\nC,22,review.py\nD,89,login.py\n")
	w.write("scanner/run_2/shop/findings.csv", "title,cwe,file\nD,89,login.py\n")
	w.assay("evaluate", "scanner", "-d", "dataset.yaml", "--judge", "rules", "--no-plots")
	b.Visit(w.path("scanner/evaluation_outputs/report.html"), "#findings?show=fp&sort=title")
	wantCounts(w, b.WalkCounts(), []browsertest.Count{
		{Link: "#cases?category=Injection&show=hit", Text: "0.5", Rows: 1},
		{Link: "#cases?category=Injection&run=run_1&show=hit", Text: "1", Rows: 1},
		{Link: "#findings?run=run_1&show=fp", Text: "3", Rows: 3},
		{Link: "#entries?found=all", Text: "1", Rows: 1},
	})
	b.Expect("#findings .row bdi + .note", "Hits a trap: Prepared query", "Hits a trap: Prepared query", "Nearest entry: Stored XSS (missed by this run)")
}

func aRowShowsItsEvidence(w *workspace, b *browsertest.Browser) {
	open := func(filter string) {
		b.Visit(w.path(alphaPage), "#findings?replicate=1&"+filter)
		b.Click("#findings .row summary")
	}
	open("show=fp&q=banner+shows")
	b.ExpectWithin("#findings .row[open] .card:first-child", "Version disclosure", "Missed by this run", "The server banner names its release")
	b.Expect("#findings .row[open] dt", "Verdict", "Finding", "Description", "Nearest entries")
	b.Click("#findings .row[open] .card a")
	b.ExpectWithin("#entries .row[open]", "Version disclosure", "0 of 3 runs", "low (CVSS 3.1)")
	b.ExpectInView("#entries .row[open]")

	open("show=tp&run=run_2")
	b.ExpectWithin("#findings .row[open]", "Judge's reason\nthe same flaw")
	open("show=undecided")
	b.ExpectWithin("#findings .row[open]", "Odd redirect", "Not decided", "SQL injection")
	open("show=missed&target=blog&run=run_2")
	b.ExpectWithin("#findings .row[open]", "no findings file", "1 of 2 found it")
	open("show=fp&target=blog")
	b.Expect(rowTitles, browsertest.Hostile)
}

func filtersCombine(w *workspace, b *browsertest.Browser) {
	b.Visit(w.path(alphaPage), "")
	b.Search("entries", "critical")
	b.Expect("#entries .row bdi", "SQL injection", "Login bypass")
	b.Search("entries", "CWE-20")
	b.Expect("#entries .row bdi", "Login bypass")

	b.Choose("findings", "replicate", "1")
	b.Choose("findings", "category", "Exposure")
	b.Click("#findings .chips .fp")
	b.ExpectWithin(rowTitles, banner)
	b.Choose("findings", "severity", "critical")
	b.ExpectWithin("#findings .count", "0 rows", "has no entry's severity", "Without “Entry's severity: critical”")

	b.Visit(w.path(alphaPage), "#findings?replicate=1&run=run_1&target=shop")
	b.Click("#findings .chips .missed")
	b.Click("#findings .chips .elsewhere")
	b.Expect("#findings .row > summary > .tag", "Matched elsewhere", "Missed", "Missed")
}

func theAddressIsTheState(w *workspace, b *browsertest.Browser) {
	b.Visit(w.path(alphaPage), "")
	b.Click("#scores summary")
	b.Click("#entries .chips .none")
	b.Choose("findings", "sort", "title")
	b.Search("findings", "run_1 shows")
	b.Click("#findings .row:last-child summary")
	same := func() {
		w.Helper()
		b.Expect(rowTitles, banner, banner)
		b.ExpectWithin("#findings .row[open] summary", "replicate 2")
		b.Expect("#entries .chips [aria-pressed=true]", "No run 1")
		b.ExpectTrue(`document.querySelector("#scores details").open && document.querySelector("#findings [name=q]").value === "run_1 shows"`)
		b.ExpectInView("#findings .row[open]")
	}
	same()
	b.Reload()
	same()
	b.Visit(w.path(alphaPage), b.Hash())
	same()
	b.Click(`nav [href="#scores"]`)
	b.ExpectInView("#scores")
	b.Expect(rowTitles, banner, banner)
	b.Click(`#scores a[href$="show=fp"]`)
	b.ExpectWithin("#findings .count", "8 rows over 3 runs and 2 replicates, a mean of 1.3")
	b.Back()
	b.Back()
	same()

	b.Visit(w.path(alphaPage), "#findings?target=nowhere&colour=red&open=gone")
	b.ExpectWithin("#findings .warning", "Target “nowhere”", "colour=red", "Row “gone”")
	b.Expect(rowTitles)
	b.Visit(w.path(alphaPage), "#overview?page.back=javascript:alert(1)")
	b.Expect("#back[href]")
}

func twoToolsHeadToHead(w *workspace, b *browsertest.Browser) {
	b.Visit(w.path(comparison), "")
	b.ExpectWithin(".lead", "beta scores highest (F1")
	b.ExpectTrue(`document.querySelector("main section h2 + *").matches("#ranking .scroll")`)
	b.ExpectInView("#ranking tr:last-child")
	b.ExpectWithin("#warnings", "undecided")
	b.Expect("#pairs .chips .only-a", "Only A 1")

	b.Choose("pairs", "target", "blog")
	b.Expect("#pairs .about tr > :nth-child(-n+2)", "On blog", "F1", "A beta", "100.0%", "B alpha #1", "22.2%")
	b.ExpectWithin("#pairs .about summary", "over all targets")
	b.Expect("#pairs .unfinished", "alpha #1 did not finish here (1 of 3 runs missing, failed or timed out).")
	b.ExpectWithin("#pairs .row", "B: found in 1 of 3 runs (1 of 3 runs missing, failed or timed out)")

	saved := b.Hash()
	w.try("assay", "compare", "results/runs/beta", "results/runs/gamma", "-o", "fewer", "--no-plots")
	b.Visit(w.path("fewer/report.html"), saved)
	b.ExpectWithin("#pairs .warning", "B “alpha #1” is in the address, but not on this page")
	b.Expect("#pairs .row")
}

func onAPhone(w *workspace, b *browsertest.Browser) {
	b.Resize(390)
	defer b.Resize(1280)
	b.Visit(w.path(alphaPage), "#findings?show=fp&target=blog")
	b.ExpectInView("#findings .row")
	b.Click("#findings .row summary")
	b.ExpectFits()

	b.Visit(w.path(comparison), "")
	b.ExpectFits()
	b.ExpectTrue(`[...document.querySelectorAll("svg")].every((svg) => svg.ariaLabel && svg.textContent.includes("Whiskers"))`)
	b.ExpectTrue(`(document.querySelector("#ranking .scroll").scrollLeft = 1000) > 0`)
	b.ExpectInView("#ranking td.pinned")
	b.ExpectInView("#ranking td:last-child")
	b.Click(`nav [href="#pairs"]`)
	b.ExpectInView("#pairs .row")
}

func otherScoringRules(w *workspace, b *browsertest.Browser) {
	w.write("strict.yaml", "scoring: {rank_by: f3, duplicates: false_positive, failed_runs: skip}\nsubsets: [{subset: All, targets: [{target_id: shop}, {target_id: blog}]}]\n")
	w.write("scanner/run_1/blog/findings.csv", "title,cwe,file\nE,352,comment.py\nF,352,comment.py\n")
	w.write("scanner/run_2/blog/metrics.json", `{"status": "timeout"}`)
	w.assay("evaluate", "scanner", "-d", "strict.yaml", "--judge", "rules", "--no-plots")
	b.Visit(w.path("scanner/evaluation_outputs/report.html"), "")
	b.ExpectWithin("#overview .tiles a:first-child", "F3")
	// The shop's three false positives are halved over two runs. The blog's duplicate, in its one completed attempt, is not.
	wantCounts(w, b.WalkCounts(), []browsertest.Count{{Link: "#findings?show=duplicate,fp&subset=All", Text: "2.5", Rows: 4}})
	b.ExpectWithin("#scorecard .note", "misses everything here")
	b.ExpectWithin("#repeats .note", "fewer completed attempts")
}

func theWayThereAndBack(w *workspace, b *browsertest.Browser) {
	w.must(os.Rename(w.path("results"), w.path("moved 100%")))
	b.Visit(w.path("moved 100%/comparison/report.html"), "#pairs?a=gamma&b=beta")
	b.Click("#ranking tr:nth-child(2) .pinned a")
	b.Expect("h1", "alpha #1")
	b.Click(`#scores a[href$="show=fp"]`)
	b.Reload()
	b.Click("#back")
	b.Expect("#pairs .about td.pinned", "A gamma", "B beta")

	// A page that is gone is not linked, nor is one whose scores are out of date.
	w.must(os.Remove(w.path("moved 100%/runs/beta/evaluation_outputs/report.html")))
	w.write("moved 100%/runs/gamma/run_1/shop/findings.jsonl", `{"title": "Login bypass", "description": "Seen by hand."}`)
	w.try("assay", "compare", "-p", "moved 100%/runs", "-d", "dataset.yaml", "-o", "moved 100%/comparison", "--no-plots")
	b.Visit(w.path("moved 100%/comparison/report.html"), "")
	b.Expect("#ranking .pinned a", "alpha #1")
	b.Visit(w.path("moved 100%/runs/gamma/evaluation_outputs/report.html"), "")
	b.Expect("#back[href]")
}
