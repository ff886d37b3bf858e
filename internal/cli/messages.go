package cli

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"assay/internal/render/markup"
	"assay/internal/sys/natural"
)

// PrintError prints err, if there is one, and each error of a joined one apart.
func (a *App) PrintError(err error) {
	if err == nil {
		return
	}
	lines := strings.Split(strings.TrimSpace(err.Error()), "\n")
	for i, line := range lines {
		lines[i] = markup.Terminal(line)
	}
	a.say("error: " + strings.Join(a.fold(lines), "\n       "))
}

// Warn prints a warning. Like Note, it prints the same words only once.
func (a *App) Warn(format string, args ...any) {
	a.say("warning: " + markup.Terminal(fmt.Sprintf(format, args...)))
}

// Note prints something that the user should know, which is not a result.
func (a *App) Note(format string, args ...any) {
	a.say("note: " + markup.Terminal(fmt.Sprintf(format, args...)))
}

// Gather holds messages back until release is called, and then prints many of one kind as one line.
// Calls may nest and overlap: the last release prints.
func (a *App) Gather() (release func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.gatherers++
	released := false
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		if !released {
			released = true
			a.gatherers--
			a.flush()
		}
	}
}

func (a *App) say(text string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.said == nil {
		a.said = map[string]bool{}
	}
	if !a.said[text] {
		a.said[text], a.held = true, append(a.held, text)
		a.flush()
	}
}

func (a *App) flush() {
	if a.gatherers == 0 {
		for _, line := range a.fold(a.held) {
			fmt.Fprintln(a.Stderr, line)
		}
		a.held = nil
	}
}

// fold replaces the messages of a kind, if they are more than a few, by one of them with their number.
func (a *App) fold(messages []string) (lines []string) {
	const few = 3
	if a.Verbose || len(messages) <= few {
		return messages
	}
	kinds, byKind := make([]string, len(messages)), map[string][]string{}
	for i, message := range messages {
		kinds[i] = kindOf(message)
		byKind[kinds[i]] = append(byKind[kinds[i]], message)
	}
	many := maps.Clone(byKind)
	for i, message := range messages {
		if len(byKind[kinds[i]]) <= few {
			lines = append(lines, message)
		} else if all := many[kinds[i]]; all != nil {
			example, _, _ := strings.Cut(slices.MinFunc(all, natural.Compare), "\n") // the same, whichever came first
			lines = append(lines, fmt.Sprintf("%s (%s like this; --verbose prints them all)", example, markup.Count(float64(len(all)))))
			delete(many, kinds[i])
		}
	}
	return lines
}

// particulars are what differs between messages of one kind: quotations, asides, and words with digits or slashes.
var particulars = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\([^)]*\)|\S*[0-9/\\]\S*`)

// kindOf is a message's label and the first words of its cause, without the place and the particulars.
func kindOf(message string) string {
	const words = 5
	message, _, _ = strings.Cut(message, "\n")
	label, rest, _ := strings.Cut(message, ": ")
	if label != "warning" && label != "error" && label != "note" {
		label, rest = "", message
	}
	if place, cause, found := strings.Cut(rest, ": "); found && (strings.Count(place, " ") < words || strings.ContainsAny(strings.Fields(place + " .")[0], `/\`)) {
		rest = cause
	}
	kept := strings.Fields(particulars.ReplaceAllString(rest, ""))
	for _, word := range kept[:min(words, len(kept))] {
		label += " " + strings.TrimSuffix(word, "s") // one finding, two findings
	}
	return label
}
