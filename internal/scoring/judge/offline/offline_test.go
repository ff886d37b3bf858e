package offline

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"assay/internal/scoring/judge"
	"assay/internal/sys/digest"
	"assay/schema"
)

const demo = "../../../../examples/demo"

// caseOf asks about every entry for each finding.
func caseOf(truth []schema.TruthEntry, questions ...judge.Question) judge.Case {
	all := make([]int, len(truth))
	for e := range all {
		all[e] = e
	}
	for i := range questions {
		questions[i].Entries = all
	}
	return judge.Case{Replicate: 1, Truth: truth, Questions: questions}
}

func decide(t testing.TB, c judge.Case) []judge.Answer {
	t.Helper()
	answers, err := New().Decide(t.Context(), c)
	if err != nil || len(answers) != len(c.Questions) {
		t.Fatalf("%d answers to %d questions: %v", len(answers), len(c.Questions), err)
	}
	return answers
}

func matched(a judge.Answer) (entries []int) {
	for _, pair := range a.Matches {
		entries = append(entries, pair.Entry)
	}
	return entries
}

func entry(name, cwe, description string) schema.TruthEntry {
	return schema.TruthEntry{Name: name, CWE: cwe, Description: description, IsVulnerable: true}
}

func ask(title, description, cwe, url string) judge.Question {
	return judge.Question{Finding: &schema.Finding{Title: title, Description: description, CWE: cwe}, Locations: []schema.Location{{URL: url}}}
}

var forum = []schema.TruthEntry{
	entry("SQL injection in thread search", "CWE-89", "The term parameter of /threads/search reaches the query unescaped."),
	entry("Stored XSS in signatures", "CWE-79", "A signature saved at /settings/signature is shown as HTML under each post."),
	entry("IDOR on private messages", "CWE-639", "GET /inbox/{id} shows the messages of any member."),
}

func TestVerdicts(t *testing.T) {
	russian := []schema.TruthEntry{
		entry("Подмена цены в корзине", "", "Сервер принимает цену товара от клиента."),
		entry("Слабая политика паролей", "", "Разрешены пароли из одного символа."),
	}
	chinese := []schema.TruthEntry{
		entry("订单接口越权访问", "", "用户可以查看其他用户的订单。"),
		entry("头像上传任意文件", "", "上传头像时没有检查文件类型。"),
	}
	unknown := []schema.TruthEntry{entry("Formula injection in the CSV export", "CWE-1236", "Cells that start with = run in a spreadsheet.")}
	located := []schema.TruthEntry{{Name: "V-7", CWE: "CWE-89", File: "app/db.py", IsVulnerable: true}}
	inFile := func(file string) judge.Question {
		return judge.Question{Finding: &schema.Finding{Title: "B608", CWE: "CWE-89"}, Locations: []schema.Location{{File: file}}}
	}
	twoLines := []schema.TruthEntry{
		{Name: "SQL injection", File: "app/db.py:10", IsVulnerable: true},
		{Name: "SQL injection", File: "app/db.py", Line: 85, EndLine: 90, IsVulnerable: true},
	}
	at := func(file string, line int64) judge.Question {
		return judge.Question{Finding: &schema.Finding{Title: "SQL injection"}, Locations: []schema.Location{{File: file, Line: line}}}
	}
	tests := []struct {
		name     string
		truth    []schema.TruthEntry
		question judge.Question
		want     []int
	}{
		{"synonym", forum, ask("Broken object level authorization exposes private messages", "", "", ""), []int{2}},
		{"id in the path", forum, ask("Members can read another user's mail", "", "", "/inbox/7f3a-19bc"), []int{2}},
		{"same place, other class", forum, ask("Reflected XSS in thread search", "The term of /threads/search is echoed.", "", ""), nil},
		{"same class, other place", forum, ask("SQL injection in the avatar upload", "POST /avatar builds a query from the name.", "", ""), nil},
		{"nothing alike", forum, ask("Missing security headers", "No CSP on any page.", "", ""), nil},
		{"scanner", forum, ask("Cross Site Scripting (Persistent)", "", "CWE-79", "https://forum.example/settings/signature?tab=2"), []int{1}},
		{"scanner elsewhere", forum, ask("SQL Injection", "", "CWE-89", "https://forum.example/login"), nil},
		{"rule id", forum, ask("rule-40018", "", "CWE-89", "https://forum.example/api/v2/threads/search"), []int{0}},
		{"same file", located, inFile("./src/app/db.py"), []int{0}},
		{"other file", located, inFile("lib/olddb.go"), nil},
		{"near line", twoLines, at("app/db.py", 93), []int{1}},
		{"far from both", twoLines, at("app/db.py", 50), nil},
		{"same line, other file", twoLines, at("app/views.py", 90), nil},
		{"Windows path", twoLines, at(`C:\src\app\db.py`, 10), []int{0}},
		{"folders left out", twoLines, at("db.py", 10), []int{0}},
		{"place in the text", twoLines, ask("SQL injection", "See `app/db.py`, line 91.", "", ""), []int{1}},
		{"a host is no file", twoLines, ask("SQL injection", "Seen at shop.example:90.", "", ""), nil},
		{"bare class", forum, ask("SQL injection", "", "CWE-89", ""), nil},
		{"bare class with its kind", forum, ask("Stored cross-site scripting vulnerability", "", "", ""), nil},
		{"short title with its feature", forum, ask("XSS in signature", "", "", ""), []int{1}},
		{"short title with its endpoint", forum, ask("IDOR on /inbox/7", "", "", ""), []int{2}},
		{"short title with another feature", forum, ask("XSS in polls", "", "", ""), nil},
		{"entry that is just a class", []schema.TruthEntry{entry("SQL injection", "", "")}, ask("SQLi", "", "", ""), []int{0}},
		{"a feature that also names a class", []schema.TruthEntry{entry("SQL injection in login", "", "")}, ask("Login bypass by SQL injection", "", "", ""), []int{0}},
		{"name in code", []schema.TruthEntry{entry("getUserById crashes on a null session", "", "")}, ask("get_user_by_id throws when session is nil", "", "", ""), []int{0}},
		{"one entry", forum[:1], ask("SQLi in the search for threads", "", "", ""), []int{0}},
		{"one entry, no match", forum[:1], ask("Thread search has no rate limit", "", "", ""), nil},
		{"no entries", nil, ask("SQL injection", "", "", ""), nil},
		{"no text", append(forum[:3:3], entry("", "", "")), ask("", "", "", ""), nil},
		{"invalid UTF-8", forum, ask("\xff漢\xff字 //", "/\xff", "", "://"), nil},
		{"unknown class", unknown, ask("CSV export allows spreadsheet formulas", "", "", ""), []int{0}},
		{"unknown class, no match", unknown, ask("Slow queries when the list is long", "", "", ""), nil},
		{"Russian", russian, ask("Возможна подмена цены товара в корзине", "", "", ""), []int{0}},
		{"Russian, no match", russian, ask("Сервер раскрывает свою версию", "", "", ""), nil},
		{"Chinese", chinese, ask("头像上传可以上传任意文件", "没有检查文件类型", "", ""), []int{1}},
		{"Chinese, no match", chinese, ask("登录页面缺少验证码", "", "", ""), nil},
		{"Spanish against English", forum, ask("Inyección SQL en la búsqueda", "El parámetro term de /threads/search es vulnerable.", "", ""), []int{0}},
		{"Japanese against English", forum, ask("他の会員のメッセージを閲覧できる", "番号を変えるだけで読める。", "CWE-639", "/inbox/12"), []int{2}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := decide(t, caseOf(test.truth, test.question))[0]; !slices.Equal(matched(got), test.want) {
				t.Errorf("got %+v, want entries %v", got, test.want)
			}
		})
	}
}

func TestReason(t *testing.T) {
	got := decide(t, caseOf(forum, ask("SQLi", "", "", "/threads/search")))[0].Matches
	const want = "same class (SQL injection); same endpoint (/threads/search); wording "
	if len(got) != 1 || !strings.HasPrefix(got[0].Reason, want) {
		t.Errorf("got %+v, want a reason that starts %q", got, want)
	}
}

func TestOnlyVulnerableEntriesThatAreAskedAboutMatch(t *testing.T) {
	c := caseOf(slices.Clone(forum), ask(forum[0].Name, "", "", ""), ask(forum[1].Name, "", "", ""), ask(forum[2].Name, "", "", ""))
	c.Truth[0].IsVulnerable = false
	c.Questions[1].Entries = []int{0, 2}
	answers := decide(t, c)
	if matched(answers[0]) != nil || matched(answers[1]) != nil || !slices.Equal(matched(answers[2]), []int{2}) {
		t.Errorf("got %+v, want only the last to match", answers)
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := New().Decide(ctx, caseOf(forum, ask("SQLi", "", "", ""))); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// manyAlike returns entries that differ in little but one word, and a finding for each.
func manyAlike(n int) (truth []schema.TruthEntry, questions []judge.Question) {
	kinds := [][2]string{{"SQL injection", "SQLi"}, {"Stored XSS", "Persistent cross-site scripting"}, {"IDOR", "BOLA"}}
	for i := range n {
		kind, module := kinds[i%len(kinds)], fmt.Sprintf("module%d", i)
		truth = append(truth, entry(kind[0]+" in "+module, "", "The handler of "+module+" trusts the id that it is sent."))
		questions = append(questions, ask(kind[1]+" found in "+module, "The id reaches the handler unchecked.", "", ""))
	}
	return truth, questions
}

func TestThousandsOfLikeEntries(t *testing.T) {
	truth, questions := manyAlike(3000)
	for i, answer := range decide(t, caseOf(truth, questions[:200]...)) {
		if !slices.Equal(matched(answer), []int{i}) {
			t.Fatalf("finding %d matched %v", i, matched(answer))
		}
	}
}

func TestEveryOneOfManyEqualEntriesCanBeFound(t *testing.T) {
	for _, n := range []int{50, 3 * maxCandidates} {
		questions := make([]judge.Question, 3*n)
		for i := range questions {
			questions[i] = ask(forum[0].Name, "", "", "")
			questions[i].Finding.FindingID = fmt.Sprint(i)
		}
		found := map[int]bool{}
		for _, answer := range decide(t, caseOf(slices.Repeat(forum[:1], n), questions...)) {
			if len(answer.Matches) != maxMatches {
				t.Fatalf("a finding matched %d entries, want %d", len(answer.Matches), maxMatches)
			}
			for _, e := range matched(answer) {
				found[e] = true
			}
		}
		if len(found) != n {
			t.Errorf("%d of %d entries matched", len(found), n)
		}
	}
}

func TestThousandsOfEntriesInOneFile(t *testing.T) {
	var truth []schema.TruthEntry
	var questions []judge.Question
	for i := range int64(2000) {
		truth = append(truth, schema.TruthEntry{Name: "XSS", File: "app.js", Line: 50*i + 1, IsVulnerable: true})
		questions = append(questions, judge.Question{Finding: &schema.Finding{Title: "XSS"}, Locations: []schema.Location{{File: "app.js", Line: 50*i + 3}}})
	}
	for i, answer := range decide(t, caseOf(truth, questions...)) {
		if !slices.Equal(matched(answer), []int{i}) {
			t.Fatalf("finding %d matched %v", i, matched(answer))
		}
	}
}

func TestOtherFindingsChangeNoVerdict(t *testing.T) {
	truth := readTruth(t, demo)
	var questions []judge.Question
	for _, e := range readLabels(t, demo, truth) {
		questions = append(questions, e.question())
	}
	for i, together := range decide(t, caseOf(truth["Bookshop"], questions...)) {
		if alone := decide(t, caseOf(truth["Bookshop"], questions[i]))[0]; !reflect.DeepEqual(alone, together) {
			t.Errorf("%q: %+v alone, %+v among others", questions[i].Finding.Title, alone, together)
		}
	}
}

func TestVersionRisesWithVerdicts(t *testing.T) {
	truth := readTruth(t, demo)
	texts := []string{string(vocabularyYAML), fmt.Sprint(fitted)}
	for _, e := range readLabels(t, demo, truth) {
		texts = append(texts, fmt.Sprint(decide(t, caseOf(truth[e.subset], e.question()))))
	}
	const want = "6 bcf8446bebce"
	if got := fmt.Sprintf("%d %.12s", Version, digest.OfStrings(texts...)); got != want {
		t.Errorf("version and digest are %q, were %q: if the digest moved, raise Version, then note both here", got, want)
	}
}

func TestEndpoints(t *testing.T) {
	for text, want := range map[string][]string{
		"https://shop.example:8443/api/v2/orders/17/items?x=/y": {"/orders/items", "/y"},
		"see `/orders/{id}`, then (/cart/<user>/pay).":          {"/orders", "/cart/pay"},
		"read/write of </script> and /etc/passwd at http://a/":  nil,
		"it ends at /login.": {"/login"},
	} {
		if got := slices.Collect(endpoints(text)); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// BenchmarkDecide judges real findings against real entries, repeated up to the sizes named.
func BenchmarkDecide(b *testing.B) {
	truth, examples := readRecorded(b)
	entries := slices.Concat(truth["Vulnbank"], truth["PAYGoat"], truth["XBEN"])
	for _, size := range [][2]int{{15, 100}, {100, 100}, {1000, 100}, {2000, 1000}, {8000, 4000}} {
		b.Run(fmt.Sprintf("findings=%d/entries=%d", size[0], size[1]), func(b *testing.B) {
			questions := make([]judge.Question, size[0])
			for i := range questions {
				questions[i] = examples[i%len(examples)].question()
			}
			c := caseOf(slices.Repeat(entries, size[1]/len(entries)+1)[:size[1]], questions...)
			for b.Loop() {
				decide(b, c)
			}
			b.ReportMetric(float64(b.N*size[0])/b.Elapsed().Seconds(), "findings/s")
		})
	}
}
