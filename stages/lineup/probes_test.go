package lineup

import (
	"strings"
	"testing"

	"assay/internal/versus/owasp"
)

func TestBuiltinProbesCoverEveryCategoryAndCanBeSent(t *testing.T) {
	probes, err := readProbes(nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	covered := map[string]bool{}
	for _, probe := range probes {
		covered[probe.Categories] = true
		if probe.Text == "" || strings.Contains(probe.Text, "{{") {
			t.Errorf("%s has the text %q", probe.Probe, probe.Text)
		}
	}
	for _, category := range owasp.All() {
		if !covered[category] {
			t.Errorf("no probe for %s", category)
		}
	}
}
