package findings

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

func TestAnyMarkdownGivesSoundFindings(t *testing.T) {
	lines := strings.Split(string(must(os.ReadFile("testdata/audit.md")))+"---\n===\ntitle: a\n## Impact\n**File:**\n> # [1] a\n\t\n#\n", "\n")
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var text strings.Builder
		for range random.IntN(20) {
			text.WriteString(lines[random.IntN(len(lines))] + "\n")
		}
		for _, name := range []string{"report.md", "findings/a.md"} {
			for finding, err := range Read(name, strings.NewReader(text.String()), nil) {
				if err == nil {
					checkRoundTrip(t, finding)
				} else if !isUnrecognized(err) {
					t.Errorf("%s gives %v:\n%s", name, err, &text)
				}
			}
		}
	}
}
