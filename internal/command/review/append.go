package review

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"assay/internal/formats/dataset"
)

// line returns the entry as a line of a truth file, without its end. The CWE is in
// additional_info too, where EthiBench keeps it.
func (e newEntry) line() ([]byte, error) {
	return json.Marshal(struct {
		Subset         string   `json:"subset_name"`
		Target         string   `json:"target_id"`
		ID             string   `json:"id"`
		Name           string   `json:"name"`
		Category       string   `json:"category"`
		Description    string   `json:"description"`
		AdditionalInfo string   `json:"additional_info"`
		CVSS           *float64 `json:"cvss,omitempty"`
		File           string   `json:"file,omitempty"`
		Line           int64    `json:"line,omitzero"`
		URL            string   `json:"url,omitempty"`
	}{e.subset, e.target, e.ID, e.Name, e.Category, e.Description, e.CWE, e.CVSS, e.File, e.Line, e.URL}, jsontext.AllowInvalidUTF8(true))
}

// takesLines reports whether one more line leaves a truth file sound for every program that reads
// it: it is JSON Lines by name and by content, in UTF-8, with an entry on each line.
func takesLines(path string, data []byte) bool {
	if !slices.Contains([]string{".jsonl", ".ndjson"}, strings.ToLower(filepath.Ext(path))) || !utf8.Valid(data) {
		return false
	}
	lines := 0
	for line := range bytes.Lines(bytes.TrimPrefix(data, []byte("\uFEFF"))) {
		if line = bytes.TrimSpace(line); len(line) == 0 {
			continue
		}
		if lines++; line[0] != '{' || !jsontext.Value(line).IsValid(jsontext.AllowDuplicateNames(true)) {
			return false
		}
	}
	// A line may also be a wrapper round a list of entries, which only reading one more can tell.
	before, err := dataset.ParseTruth(path, bytes.NewReader(data))
	if err != nil || len(before) != lines {
		return false
	}
	after, err := dataset.ParseTruth(path, bytes.NewReader(appendLine(slices.Clip(data), []byte(`{"id":"x","name":"x"}`))))
	return err == nil && len(after) == lines+1
}

// appendLine ends its line as the file's lines end, and the last of those if it has no end.
func appendLine(data, line []byte) []byte {
	end := "\n"
	if bytes.Contains(data, []byte("\r\n")) {
		end = "\r\n"
	}
	if len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
		data = append(data, end...)
	}
	return append(append(data, line...), end...)
}
