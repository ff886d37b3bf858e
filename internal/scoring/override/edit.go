package override

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"assay/internal/input"
	"assay/internal/sys/fault"
	"assay/schema"
)

// Edit returns the overrides file old, changed so that it holds just the wanted lines, which are sorted.
// Comments, and the lines that it has already, stay as and where they are.
func Edit(name string, old []byte, wanted []Line) ([]byte, error) {
	lines, headers, err := parse(name, bytes.NewReader(old))
	if err != nil {
		return nil, err
	}
	decoded, err := input.ReadAll(name, bytes.NewReader(old), math.MaxInt32)
	if err != nil {
		return nil, err
	}
	text := slices.Collect(strings.Lines(strings.TrimSuffix(string(decoded), "\n") + "\n"))
	for _, number := range headers {
		text[number-1] = formatNumber.ReplaceAllString(text[number-1], "${1}"+formatText)
	}
	if headers == nil {
		text[0] = header + strings.TrimPrefix(text[0], "\n")
	}

	isWanted, isThere := map[Line]bool{}, map[Line]bool{}
	for _, line := range wanted {
		isWanted[line.content()] = true
	}
	for _, line := range lines {
		isThere[line.content()] = true
		if !isWanted[line.content()] {
			text[line.Number-1] = ""
		}
	}
	missing := slices.DeleteFunc(slices.Clone(wanted), func(line Line) bool { return isThere[line.content()] })

	// A new line follows the last that sorts before it, so that a comment stays above its own line.
	after := 0
	if headers != nil {
		after = headers[0] - 1
	}
	var tail strings.Builder
	for _, line := range missing {
		for len(lines) > 0 && compare(lines[0].Override, line.Override) <= 0 {
			text[after] += tail.String()
			tail.Reset()
			after, lines = lines[0].Number-1, lines[1:]
		}
		tail.WriteString(line.encode())
	}
	text[after] += tail.String()

	edited := strings.Join(text, "")
	if now, _, err := parse(name, strings.NewReader(edited)); err != nil || !holdsJust(now, isWanted) {
		return nil, fault.At(name, 0, "cannot be edited, since it does not have one override on each line")
	}
	if bytes.Contains(old, []byte("\r\n")) {
		edited = strings.ReplaceAll(edited, "\n", "\r\n")
	}
	return []byte(edited), nil
}

func holdsJust(lines []Line, wanted map[Line]bool) bool {
	seen := map[Line]bool{}
	for _, line := range lines {
		seen[line.content()] = true
		if !wanted[line.content()] {
			return false
		}
	}
	return len(seen) == len(wanted)
}

// content is what a line says, wherever it stands and however its texts are padded.
func (l Line) content() Line {
	l.Number, l.Title, l.Note, l.Reviewed.Name = 0, "", strings.TrimSpace(l.Note), strings.TrimSpace(l.Reviewed.Name)
	return l
}

func (l Line) encode() string {
	// Strings always encode.
	text, _ := json.Marshal(struct {
		Target      string              `json:"target_id"`
		Decision    schema.OverrideKind `json:"decision"`
		TruthID     string              `json:"truth_id,omitempty"`
		TruthName   string              `json:"truth_name,omitempty"`
		Title       string              `json:"title,omitempty"`
		Place       string              `json:"place,omitempty"`
		Note        string              `json:"note,omitempty"`
		FindingText string              `json:"finding_text,omitempty"`
		TruthText   string              `json:"truth_text,omitempty"`
	}{l.Target, l.Decision, l.TruthID, l.Reviewed.Name, l.Title, l.Place, l.Note, l.FindingText, l.Reviewed.Text}, jsontext.AllowInvalidUTF8(true))
	return string(text) + "\n"
}
