//go:build unix

package program

import (
	"strings"
	"testing"
	"time"
)

func TestStreamFailsOneQuestionAndGoesOn(t *testing.T) {
	for trouble, want := range map[string]string{
		`echo why >&2; exit 7`:              `failed (exit status 7): "why"`,
		`exit 0`:                            "ended and printed nothing",
		`echo a log line`:                   "other than one JSON object",
		`head -c 5000000 /dev/zero; exit 0`: "more than 4 MiB",
	} {
		s := Stream{Command: Command{`while read -r q; do case $q in *bad*) ` + trouble + `;; esac; echo; echo "$q"; done`, time.Minute}}
		for _, text := range []string{"one", "bad", "two"} {
			var got message
			err := s.Ask(t.Context(), message{text}, &got)
			if text == "bad" && (err == nil || !strings.Contains(err.Error(), want)) || text != "bad" && (err != nil || got.Text != text) {
				t.Errorf("%s: asked %s, got %q, %v", trouble, text, got, err)
			}
		}
		if err := s.Close(); err != nil {
			t.Errorf("%s: %v", trouble, err)
		}
	}
}

func TestStreamRestartsAProgramThatAnswersOnce(t *testing.T) {
	s := Stream{Command: Command{"head -n 1", time.Minute}}
	defer s.Close()
	for _, text := range []string{"one", "two", "three"} {
		var got message
		if err := s.Ask(t.Context(), message{text}, &got); err != nil || got.Text != text {
			t.Errorf("asked %s, got %q, %v", text, got, err)
		}
	}
}

func TestStreamGivesUpOnAProgramThatAwaitsTheEnd(t *testing.T) {
	s := Stream{Command: Command{"cat >/dev/null; echo {}", 10 * time.Millisecond}}
	defer s.Close()
	var err error
	for range maxSilences + 1 {
		err = s.Ask(t.Context(), message{}, new(message))
	}
	if err == nil || !strings.Contains(err.Error(), "not asked") {
		t.Errorf("got %v", err)
	}
}
