package markup

import "testing"

func TestDocument(t *testing.T) {
	d := NewDocument("a*b")
	d.Section("left out", NewTable("empty"))
	d.List(nil)
	d.Heading(2, "Notes")
	d.List([]string{"<x>", "two\nlines"})
	var folded Document
	folded.Paragraphf("%d more", 3)
	d.Details("</summary>", &folded)

	for _, c := range []struct{ got, want string }{
		{d.Markdown(), "# a\\*b\n\n## Notes\n\n- &lt;x&gt;\n- two lines\n\n<details><summary>&lt;/summary&gt;</summary>\n\n3 more\n\n</details>\n"},
		{d.Terminal(), "a*b\n\n- <x>\n- two lines\n"},
		{d.Compact(), "a*b\n- <x>\n- two lines\n"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
