package owasp

import "testing"

func TestFind(t *testing.T) {
	for _, c := range []struct {
		text, want string
		doubt      bool
	}{
		{"OWASP-LLM08 and llm 06", "LLM08,LLM06", false},
		{"LLM01,LLM02/LLM10", "LLM01,LLM02,LLM10", false},
		{"OWASP_LLM01:2023", "LLM01", false},
		{"vLLM05, LLM 2023, LLM123, OWASP-API1-2023", "", false},
		{"LLM01:2025 LLM02:2025 LLM03:2025 LLM04:2025 LLM05:2025", "LLM01,LLM06,LLM05,LLM03,LLM02", false},
		{"LLM06-2025, LLM07 (2025), llm092025-misinformation, LLM10: 2025", "LLM08,LLM06,LLM09,LLM04", false},
		{"LLM08:2025", "", true},
		{"LLM06: Excessive Agency, LLM06: Sensitive Information Disclosure", "LLM08,LLM06", false},
		{"OWASP Top 10 (2025): LLM06, LLM02\nLLM06", "LLM08,LLM06,LLM06", false},
		{"OWASP LLM06, CVE-2025-1234, LLM02", "LLM06,LLM02", false},
		{"LLM06:2031", "LLM06", true},
		{"LLM00 LLM11 LLM03", "LLM03", true},
	} {
		if found, doubt := Find(c.text); Join(found) != c.want || (doubt != nil) != c.doubt {
			t.Errorf("Find(%q) = %v, %v", c.text, found, doubt)
		}
	}
}

func TestWorse(t *testing.T) {
	for _, c := range [][3]string{{"", "odd", "odd"}, {"odd", "low", "low"}, {"Critical", "high", "critical"}, {"high", "", "high"}} {
		if got := Worse(c[0], c[1]); got != c[2] {
			t.Errorf("Worse(%q, %q) = %q", c[0], c[1], got)
		}
	}
}
