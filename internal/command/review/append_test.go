package review

import "testing"

func TestOnlyPlainLinesAreAppendedTo(t *testing.T) {
	const entry, added = `{"id":"a","name":"A"}`, `{"id":"b","name":"B"}`
	for _, c := range []struct{ name, text, want string }{
		{"t.jsonl", entry + "\n", entry + "\n" + added + "\n"},
		{"t.jsonl", entry, entry + "\n" + added + "\n"},
		{"t.JSONL", "\uFEFF" + entry + "\r\n", "\uFEFF" + entry + "\r\n" + added + "\r\n"},
		{"t.json", entry, ""},
		{"t.jsonl", "[" + entry + "]\n", ""},
		{"t.jsonl", `{"findings":[` + entry + "]}\n", ""},
		{"t.jsonl", "{\n\"id\":\"a\",\"name\":\"A\"}\n", ""},
		{"t.jsonl", "{\"id\":\"a\",\"name\":\"caf\xe9\"}\n", ""},
		{"t.jsonl", "{\x00}\x00\n\x00", ""},
		{"t.jsonl", "\x1f\x8b\x08\x00", ""},
		{"t.jsonl", "id,name\na,A\n", ""},
	} {
		got := ""
		if takesLines(c.name, []byte(c.text)) {
			got = string(appendLine([]byte(c.text), []byte(added)))
		}
		if got != c.want {
			t.Errorf("%s holding %q became %q, want %q", c.name, c.text, got, c.want)
		}
	}
}
