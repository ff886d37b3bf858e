package program

import "strings"

// Tail keeps the end of what a program prints, where it says why it died.
type Tail struct{ data []byte }

func (w *Tail) Write(p []byte) (int, error) {
	const kept = 4096
	w.data = append(w.data, p...)
	w.data = w.data[max(0, len(w.data)-kept):]
	return len(p), nil
}

// Lines returns at most the last n lines.
func (w *Tail) Lines(n int) string {
	lines := strings.Split(strings.TrimSpace(strings.ToValidUTF8(HideSecrets(string(w.data)), "")), "\n")
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}

// lastWords is the last line, for the end of a message.
func (w *Tail) lastWords() string {
	if line := w.Lines(1); line != "" {
		return ": " + excerpt(line)
	}
	return ""
}
