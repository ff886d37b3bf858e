package detector

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// The providers' shapes are built here, so that the repository holds nothing for a secret scanner to flag.
func TestSecretsAreFoundAndNeverQuoted(t *testing.T) {
	body := func(n int) string { return strings.Repeat("Q7", n)[:n] }
	for _, secret := range []string{
		"AKIA" + body(16), "ghp_" + body(36), "github_pat_" + body(40), "glpat-" + body(20), "xoxb-" + body(24),
		"sk_live_" + body(24), "sk-" + body(40), "AIza" + body(35), "eyJ" + body(12) + ".eyJ" + body(12) + "." + body(12),
		"-----BEGIN" + "\u0020PRIVATE\u0020KEY-----" + body(40), "db://app:" + body(12) + "@host", "token%3D" + body(12),
	} {
		// An unknown actor's target and role are quoted by other families' titles.
		e := evidence(t, fmt.Sprintf("10:00 role_assignment zed add x {role: %q}\n10:01 read zed read x\nfrequency_tables: {\"cloud:read:ana\": 50}", "Owner "+secret))
		e.Events[1].Target = "org/" + secret + "/x"
		findings := Detect(e.Events, e.Baseline)
		if len(findings) < 4 || !slices.ContainsFunc(findings, func(f Finding) bool { return f.Family == "secrets-exposure" }) {
			t.Errorf("%s: got %v", secret, findings)
		}
		if text := strings.ToUpper(fmt.Sprint(findings)); strings.Contains(text, body(8)) {
			t.Errorf("%s is quoted in %v", secret, findings)
		}
	}
}

func TestTheCallersKeyIDIsNoSecret(t *testing.T) {
	e := evidence(t, "10:00 login ana login x {userIdentity: {accessKeyId: AKIA"+strings.Repeat("Q", 16)+"}}")
	if findings := Detect(e.Events, e.Baseline); len(findings) > 0 {
		t.Errorf("got %v", findings)
	}
}
