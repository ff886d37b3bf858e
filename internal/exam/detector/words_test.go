package detector

import "testing"

func TestSplit(t *testing.T) {
	for text, want := range map[string]words{
		"StopLogging": "stop logging", "set_IAMPolicy": "set iam policy", "a.b/c-d": "a b c d", " S3 ": "s3", "--": "", "ÉtéChaud": "été chaud",
	} {
		if got := split(text); got != want {
			t.Errorf("split(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestVocabulary(t *testing.T) {
	const terms vocabulary = "log, delet*,\n\tsign in"
	for _, c := range []struct {
		text    words
		has, is bool
	}{
		{"log", true, true}, {"logs", true, true}, {"sign in", true, true}, {"catalog log x", true, false}, {"was deleted", true, false},
		{"login", false, false}, {"catalog", false, false}, {"design in", false, false}, {"", false, false},
	} {
		if c.text.has(terms) != c.has || c.text.is(terms) != c.is {
			t.Errorf("%q: want has %v, is %v", c.text, c.has, c.is)
		}
	}
}
