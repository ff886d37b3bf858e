package rules

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"assay/internal/scoring/judge"
	"assay/schema"
)

// caseOf has an entry for each known place and a finding for each reported one, all with one CWE.
func caseOf(known, reported []schema.Location) judge.Case {
	var c judge.Case
	all := make([]int, len(known))
	for i, at := range known {
		all[i], c.Truth = i, append(c.Truth, schema.TruthEntry{Target: "shop", CWE: "CWE-89", File: at.File, Line: at.Line, URL: at.URL})
	}
	for i := range reported {
		c.Questions = append(c.Questions, judge.Question{Finding: &schema.Finding{CWEs: "CWE-89"}, Locations: reported[i : i+1], Entries: all})
	}
	return c
}

// matches returns the entries that the first finding matches.
func matches(t testing.TB, c judge.Case) (entries []int) {
	answers, err := Judge{}.Decide(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	for _, pair := range answers[0].Matches {
		entries = append(entries, pair.Entry)
	}
	slices.Sort(entries)
	return entries
}

// check takes rows of the truth's places, the report's, and those of the truth that the report's first is. " | " parts places.
func check(t *testing.T, place func(string) schema.Location, rows [][3]string) {
	list := func(text string) (places []schema.Location) {
		for part := range strings.SplitSeq(text, " | ") {
			places = append(places, place(part))
		}
		return places
	}
	for _, row := range rows {
		var got []string
		for _, entry := range matches(t, caseOf(list(row[0]), list(row[1]))) {
			got = append(got, strings.Split(row[0], " | ")[entry])
		}
		if want := strings.Replace(row[2], "same", row[0], 1); strings.Join(got, " | ") != want {
			t.Errorf("among %s, %s is %q, want %q", row[0], row[1], got, want)
		}
	}
}

func inRoot(text string) schema.Location {
	if root, file, found := strings.Cut(text, " + "); found {
		return schema.Location{FileRoot: root, File: file}
	}
	return schema.Location{File: text}
}

func TestSameFile(t *testing.T) {
	check(t, inRoot, [][3]string{
		{"app/db.py", `.\app\db.py`, "same"},
		{"app/db.py", "app//x/../db.py", "same"},
		{"app/db.py", "../../app/db.py", "same"},
		{"app/db.py", "/ci/build/app/db.py", "same"},
		{"app/db.py | a.py", "repo/app/db.py | a.py", "app/db.py"},
		{"file:///ci/app/db.py", "app/db.py", "same"},
		{"my app/caf\u00e9.py", "my%20app/cafe\u0301.py", "same"},
		{"my\u00a0app/db.py\u200b", "my app/db.py", "same"},
		{"app/db.py", "shop:app/db.py", "same"},
		{"app/db.py", "/mnt/d/ci/App/db.py", "same"},
		{"app/db.py", "myapp/db.py", ""},
		{"app/db.py", "vendor/code.test/lib/app/db.py", ""},

		{"App/Db.cs", "c:/ci/app/db.cs", "same"},
		{`App\Db.cs`, "app/db.cs", "same"},
		{"App/Db.cs", "/ci/app/db.cs", ""},
		{"A/x.cs | a/X.cs", `a\x.cs`, ""},

		{"src/main/com/Db.java", "com/Db.java", "same"},
		{"a/com/Db.java | b/com/Db.java", "com/Db.java", ""},
		{"app/db.py", "db.py", "same"},
		{"app/db.py | app/x.py", "db.py | app/x.py", ""},
		{"app/db.py | lib/db.py", "/ci/app/ + db.py", "app/db.py"},
		{"app/db.py", "/ci/tests/ + db.py", ""},
		{"src/com/Db.java", "/mount/ + com/Db.java", "same"},

		{"app.py", "checkout/app.py", "same"},
		{"app.py", "tests/app.py", ""},
		{"app.py", "/ci/.venv/lib/site-packages/flask/app.py", ""},
		{"app.py", "admin/app.py | app.py", ""},
		{"app.py | b.py", "/ci/admin/app.py | /ci/b.py", ""},
		{"app.py | b.py", "shop/app.py | b.py", "app.py"},
		{"db.py | src/db.py", "/ci/src/db.py", "src/db.py"},
		{"main.py | app/main.py | b.py", "/app/main.py | /app/b.py", "main.py"},
	})
}

func TestSameURL(t *testing.T) {
	check(t, func(url string) schema.Location { return schema.Location{URL: url} }, [][3]string{
		{"/a/b", "HTTPS://user@Shop.test:443//a/./x/../b/?q=1#top", "same"},
		{"/a/b", "post /a;jsessionid=1/%62 HTTP/1.1", "same"},
		{"/a/b", "{{BaseURL}}/a/b", "same"},
		{"/a/b", "shop.co.uk/a/b (parameter q)", "same"},
		{"/a/b", "[POST] /a/b [q parameter]", "same"},
		{"/a/b", "POST\u00a0/a/b", "same"},
		{"/#search | /#contact", "/#contact", "/#contact"},
		{"/?page=a.php | /?page=b.php", "/?page=b.php", "/?page=b.php"},
		{"/?page=a.php", "/?page=../../b.php", "same"},
		{"/a/b", "/a%2Fb", ""},
		{"/a/b", "/A/b", ""},
		{"/a", "index.php/a", ""},
		{"/", "shop.test", "same"},
		{"/", "backup.zip", ""},
		{"/", "N/A", ""},

		{"/#/search", "http://shop.test/index.html?x=1#!/search/?q=1", "same"},
		{"/#/search", "/#/contact", ""},
		{"/#/search | /search | /", "/#/search", "/#/search"},
		{"/{a}/search", "/#/search", ""},
		{"/", "/#/", "same"},
		{"/#users/edit | /", "/#users/list", ""},

		{"/u/{id} | /u/:id | /u/<int:id> | /u/[id] | /u/*", "/u/7", "same"},
		{"/u/{id}", "/u/7/orders", ""},
		{"/u/{id} | /u/me", "/u/me", "/u/me"},
		{"/u/{id} | /u/7 | /u/8", "/u/7", "/u/{id} | /u/7"},
		{"/u/{id} | /u/7 | /u/me", "/u/:user", "/u/{id} | /u/7"},
		{"/u/{id}/a | /u/me/b", "/u/me/a", "/u/{id}/a"},
		{"/f/{id}.pdf | /f/{id}.csv", "/f/7.csv", "/f/{id}.csv"},
		{"/f/<path:name>", "/f/a/b.txt", "same"},

		{"/i.php?page=login | /i.php?page=find", "/i.php?q=1&page=find", "/i.php?page=find"},
		{"/i.php?page=home", "/i.php?page=../../etc/passwd", "same"},
		{"/list?page=1", "/list?page=2", "same"},
		{"http://api.test/a | http://admin.test/a", "http://api.test:80/a", "http://api.test/a"},
		{"http://api.test/a | http://admin.test/a", "http://10.0.0.5/a", "same"},
	})
}

func TestLinesAgreeWithAPlainSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	c := caseOf(slices.Repeat([]schema.Location{{File: "a.py"}}, 40), []schema.Location{{File: "a.py"}})
	for i := range c.Truth {
		c.Truth[i].Line = 1 + random.Int64N(400)
		c.Truth[i].EndLine = c.Truth[i].Line + random.Int64N(3)*random.Int64N(60)
	}
	for line := int64(1); line < 550; line++ {
		var want []int
		for i, entry := range c.Truth {
			if entry.Line-10 <= line && line <= entry.EndLine+10 {
				want = append(want, i)
			}
		}
		if c.Questions[0].Locations[0].Line = line; !slices.Equal(matches(t, c), want) {
			t.Fatalf("line %d matches %v, want %v", line, matches(t, c), want)
		}
	}
}

func TestOWASPTranslatesByTool(t *testing.T) {
	for _, row := range []struct {
		tool, reported, known string
		want                  bool
	}{
		{"SnykCode", "916", "328", true},
		{"Semgrep OSS", "696", "327", true},
		{"CodeQL", "94", "78", true},
		{"CodeQL", "327", "328", true},
		{"HCL AppScan Source", "327", "328", true},
		{"PT AI", "91", "643", true},
		{"", "23", "22", true},
		{"Semgrep OSS", "327", "328", false},
		{"Captain", "73", "22", false},
		{"", "916", "328", false},
	} {
		finding := &schema.Finding{CWEs: "CWE-" + row.reported, Extra: fmt.Sprintf(`{"metadata":{"tool":%q,"logical_location":"a.Case1.run"}}`, row.tool)}
		c := judge.Case{Truth: []schema.TruthEntry{{CWE: "CWE-" + row.known, TestCase: "Case1"}}, Questions: []judge.Question{{Finding: finding, Entries: []int{0}}}}
		if got := matches(t, c) != nil; got != row.want {
			t.Errorf("%+v: got %v", row, got)
		}
	}
}

func TestDoubt(t *testing.T) {
	known := []schema.Location{{File: "a.py", Line: 5}, {File: "src/Db.py", Line: 5}}
	for want, reported := range map[string][]schema.Location{
		`no reported path is one of the truth's: the report has "lib/db.py", and the truth "src/Db.py"`:      {{File: "x.py"}, {File: "lib/db.py"}},
		"the truth gives lines, so a finding in one of its files cannot match without one: 1 of 1 have none": {{File: "a.py"}},
		"": {{File: "x.py"}, {File: "a.py", Line: 500}},
	} {
		if got := Doubt(caseOf(known, reported)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// BenchmarkGrowth has as many findings as entries. The time per finding should not depend on their number.
func BenchmarkGrowth(b *testing.B) {
	for _, shape := range []struct {
		name            string
		known, reported func(i int) schema.Location
	}{
		{"placeholders", urlOf("/p%d/{id}/v"), urlOf("https://shop.test/p%d/7/v")},
		{"one script", urlOf("/index.php?page=p%d"), urlOf("/index.php?page=p%d")},
		{"one name", func(i int) schema.Location { return inRoot(fmt.Sprintf("p%d/index.js", i)) }, func(i int) schema.Location { return inRoot(fmt.Sprintf("/src/p%d/index.js", i)) }},
		{"one file", fiftyLinesApart, fiftyLinesApart},
	} {
		for _, n := range []int{1_000, 30_000} {
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				var known, reported []schema.Location
				for i := range n {
					known, reported = append(known, shape.known(i)), append(reported, shape.reported(i))
				}
				c := caseOf(known, reported)
				for b.Loop() {
					if got := matches(b, c); len(got) != 1 {
						b.Fatal(got)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/finding")
			})
		}
	}
}

func urlOf(format string) func(int) schema.Location {
	return func(i int) schema.Location { return schema.Location{URL: fmt.Sprintf(format, i)} }
}

func fiftyLinesApart(i int) schema.Location {
	return schema.Location{File: "app.js", Line: int64(50*i + 1)}
}
