package rules

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"assay/internal/input"
	"assay/schema"
)

// equivalents lists what tools report in place of a test case's CWE: its children, or the
// parent that has no other child in the OWASP Benchmark.
var equivalents = map[string][]string{
	"CWE-22":  {"CWE-23", "CWE-35", "CWE-36"},
	"CWE-78":  {"CWE-77"},
	"CWE-79":  {"CWE-80", "CWE-83"},
	"CWE-89":  {"CWE-564"},
	"CWE-327": {"CWE-326"},
	"CWE-330": {"CWE-338"},
}

// dialect is what OWASP's scorer also accepts from one tool.
type dialect struct {
	names []string          // how the tool's name may start, in lower-case letters alone
	means map[string]string // by the CWE that it reports, the test case's
}

var dialects = []dialect{
	{[]string{"snyk"}, map[string]string{"CWE-916": "CWE-328"}},
	{[]string{"semgrep"}, map[string]string{"CWE-329": "CWE-327", "CWE-696": "CWE-327"}},
	{[]string{"codeql", "githubcodeql"}, map[string]string{"CWE-94": "CWE-78", "CWE-335": "CWE-330", "CWE-327": "CWE-328"}},
	{[]string{"ptai", "ptapplicationinspector", "positivetechnologies"}, map[string]string{"CWE-73": "CWE-22", "CWE-91": "CWE-643"}},
	{[]string{"appscan", "hclappscan", "ibmappscan", "ibmsecurityappscan", "veracode"}, map[string]string{"CWE-327": "CWE-328"}},
}

// toolOf returns the dialect of the tool that a finding names, or the zero one.
func toolOf(extra input.Value) dialect {
	if extra == "" {
		return dialect{}
	}
	tool := cmp.Or(extra.Get("metadata", "tool"), extra.Record().Peek("tool", "tool_name", "scanner"))
	name := strings.Join(strings.FieldsFunc(tool.Keyword(), func(c rune) bool { return !unicode.IsLetter(c) }), "")
	for _, d := range dialects {
		if slices.ContainsFunc(d.names, func(start string) bool { return strings.HasPrefix(name, start) }) {
			return d
		}
	}
	return dialect{}
}

// sharedCWE returns the first of a finding's CWEs that the entry accepts.
func sharedCWE(entry *schema.TruthEntry, cwes []string, tool dialect) string {
	accepted := strings.Split(entry.AcceptableCWEs, ",")
	for _, cwe := range cwes {
		listed := cwe != "" && (cwe == entry.CWE || slices.Contains(accepted, cwe))
		equivalent := entry.TestCase != "" && (slices.Contains(equivalents[entry.CWE], cwe) || tool.means[cwe] == entry.CWE)
		if listed || equivalent {
			return cwe
		}
	}
	return ""
}
