package markup

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

func check(t *testing.T, convert func(string) string, cases map[string]string) {
	t.Helper()
	for in, want := range cases {
		if got := convert(in); got != want {
			t.Errorf("%q became %q, want %q", in, got, want)
		}
	}
}

func TestTerminal(t *testing.T) {
	check(t, Terminal, map[string]string{
		"plain 名前":        "plain 名前",
		"\x1b[2Jgone":     `\x1b[2Jgone`,
		"a\r\nb\tc\u2028": "a b c ",
		"\u202egnp.exe":   `\u202egnp.exe`,
		"\u009b\x7f\xff":  `\x9b\x7f` + "\ufffd",
	})
}

func TestMarkdown(t *testing.T) {
	check(t, Markdown, map[string]string{
		"run_1 costs $2.50":  "run_1 costs $2.50",
		"+4.44":              "+4.44",
		"-4.44":              "-4.44",
		"<b>&amp;":           "&lt;b&gt;&amp;amp;",
		"![x](http://a) | b": `!\[x\](http\://a) \| b`,
		"_a_ *b* `c` ~d~":    "\\_a\\_ \\*b\\* \\`c\\` \\~d\\~",
		"# one\n# two":       `\# one \# two`,
		"    - item":         `\- item`,
		"12. item":           `12\. item`,
		"---":                `\---`,
		"$x$ www.a.b":        `\$x\$ www\.a.b`,
	})
}

func TestLaTeX(t *testing.T) {
	check(t, LaTeX, map[string]string{
		`\input{x} 5% a_b`: `\textbackslash{}input\{x\} 5\% a\_b`,
		"[a]--b":           "{[}a{]}-{}-b",
		"Zoe\u0308 ß 中":    `Zo\"{e} \ss{} {[}U+4E2D{]}`,
	})
}

func TestLaTeXCompiles(t *testing.T) {
	if _, err := exec.LookPath("pdflatex"); err != nil {
		t.Skip("pdflatex is not on PATH")
	}
	var rows strings.Builder
	for r := range rune(0x250) {
		rows.WriteString(LaTeX(string(r)+"x") + " & b \\\\\n")
	}
	rows.WriteString(LaTeX("±×−≥≤Δ–—… 中文 😀 \u202e ^^5c \xff"))
	dir := t.TempDir()
	document := `\documentclass{article}\begin{document}\begin{tabular}{ll}` + rows.String() + `\end{tabular}\end{document}`
	if err := os.WriteFile(filepath.Join(dir, "t.tex"), []byte(document), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("pdflatex", "-halt-on-error", "-interaction=nonstopmode", "t.tex")
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestFileName(t *testing.T) {
	check(t, FileName, map[string]string{
		"vuln-bank v1.2 銀行": "vuln-bank v1.2 銀行",
		"":                  "%",
		".":                 "%2E",
		"..":                ".%2E",
		"../a":              "..%2Fa",
		"..%2Fa":            "..%252Fa",
		`C:\a `:             "C%3A%5Ca%20",
		"nul.txt":           "%6Eul.txt",
		"null":              "null",
		"a\x00\xff":         "a%00%FF",
	})
	long := strings.Repeat("銀", 200)
	a, b := FileName(long+"a"), FileName(long+"b")
	if a == b || len(a) > maxFileName || !utf8.ValidString(a) {
		t.Errorf("long names became %q and %q", a, b)
	}
}

func TestNumbers(t *testing.T) {
	for _, c := range [][2]string{
		{Percent(0.41234), "41.2%"},
		{Percent(math.NaN()), "n/a"},
		{Points(0.16789), "+16.79"},
		{Points(-0.0444), "-4.44"},
		{Points(-1e-9), "0.00"},
		{Money(1204.5), "$1,204.50"},
		{Money(0.0031), "$0.0031"},
		{Money(0), "$0.00"},
		{Count(26), "26"},
		{Count(26.333), "26.3"},
		{Count(1204332.4), "1,204,332"},
		{Duration(4.21), "4.2s"},
		{Duration(59.7), "1m 00s"},
		{Duration(7199), "2h 00m"},
		{PValue(1e-9), "<0.0001"},
		{Optional(Money, nil), "n/a"},
		{MeanStd(Percent, 0.5, 0.03), "50.0% ± 3.0%"},
		{OptionalMeanStd(Count, new(3.0), new(0.0)), "3"},
		{Plural(1, "run") + Plural(2, "run"), "1 run2 runs"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestTable(t *testing.T) {
	table := NewTable("name", "F1")
	table.Add("銀行|x", "5.0% ± 1.0%")
	table.Add("b", Unknown)
	if got, want := table.Terminal(), ""+
		"name             F1\n"+
		"銀行|x  5.0% ± 1.0%\n"+
		"b               n/a\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if got, want := table.Markdown(), ""+
		"| name    |          F1 |\n"+
		"| ------- | ----------: |\n"+
		"| 銀行\\|x | 5.0% ± 1.0% |\n"+
		"| b       |         n/a |\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
