package offline

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"assay/schema"
)

// classTitles are the names by which lists of weaknesses and testers call the classes.
const classTitles = `SQL injection; Blind SQL injection; Cross-site scripting; Stored XSS; Reflected XSS; DOM-based XSS; IDOR; BOLA;
Insecure direct object reference; Broken access control; Broken authentication; Broken function level authorization; Mass assignment;
CSRF; Cross-site request forgery (CSRF); SSRF; Path traversal; Local file inclusion; Arbitrary file read; Command injection; Remote code execution;
Open redirect; Unrestricted file upload; Insecure file upload; Missing rate limiting; Lack of rate limiting; No rate limiting; Brute force;
Insufficient brute-force protection; Rate limit bypass; Weak password policy; Weak password requirements; Weak passwords; User enumeration; Username enumeration;
Account enumeration; Timing attack; Information disclosure; Sensitive data exposure; Excessive data exposure; Verbose error messages; Improper error handling;
Stack trace disclosure; Debug mode enabled; Security misconfiguration; CORS misconfiguration; Permissive CORS policy; Missing security headers;
Weak JWT secret; JWT vulnerabilities; JWT signature not verified; Insecure JWT implementation; Token forgery; Insufficient session expiration;
Session fixation; Broken session management; Insufficient session invalidation; Race condition; Business logic flaw; Business logic errors;
Improper input validation; Missing input validation; Parameter tampering; Type confusion; Hardcoded credentials; Hardcoded secrets; Default credentials;
Weak credentials; Plaintext password storage; Insecure password storage; Cleartext storage of sensitive information; Weak cryptography; Insecure encryption;
Cryptographic failures; Privilege escalation; Excessive privileges; Authentication bypass; Missing authentication; Missing authorization; Unauthorized access;
Account takeover; Weak password reset; Insecure password recovery; Prompt injection; System prompt leakage; Source code disclosure; Sensitive data in URL;
Exposed admin panel; OTP bypass; Insecure deserialization; XXE; Clickjacking; Denial of service; Insecure design; Injection`

func TestBareTitlesScoreLittle(t *testing.T) {
	truth, _ := readRecorded(t)
	titles := slices.Clone(builtIn().names)
	for title := range strings.SplitSeq(classTitles, ";") {
		titles = append(titles, strings.TrimSpace(title))
	}
	for _, target := range slices.Sorted(maps.Keys(truth)) {
		for _, entry := range truth[target] {
			titles = append(titles, entry.Category)
		}
	}
	slices.Sort(titles)
	titles = slices.Compact(titles)
	var examples []example
	for target := range truth {
		for _, title := range titles {
			examples = append(examples, example{finding: schema.Finding{Title: title}, subset: target})
		}
	}
	all := newSuite("guesses", 0, truth, examples)
	picks := all.picks(everywhere(fitted))
	f1 := func(list []string) float64 {
		some, picked := suite{truth: truth}, [][]int{}
		for i, s := range all.samples {
			if slices.Contains(list, s.finding.Title) {
				some.samples, picked = append(some.samples, s), append(picked, picks[i])
			}
		}
		return some.toolF1(picked)[""]
	}
	// Someone who knows the truth adds the title that helps most, again and again.
	var list []string
	highest := 0.0
	for range 15 {
		next, most := "", 0.0
		for _, title := range titles {
			if slices.Contains(list, title) {
				continue
			}
			if score := f1(append(list, title)); score > most {
				next, most = title, score
			}
		}
		list, highest = append(list, next), max(highest, most)
	}
	t.Logf("the best list of %d titles has an F1 of %.1f", len(titles), highest)
	if highest > 15 {
		t.Errorf("want at most 15, from %q", list)
	}
}
