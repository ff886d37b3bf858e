package llm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay/internal/scoring/judge"
	"assay/internal/sys/digest"
	"assay/schema"
)

// maxPlaces bounds those shown of one finding. A scanner may list a header's absence on every page.
const maxPlaces = 100

// name is what answers are kept under, in the forms that the store and the tables use.
type name struct {
	key digest.Digest
	hex string
}

// shown is a finding or an entry as a prompt has it.
type shown struct {
	name
	plain   name   // of its words alone, which is all that the first prompt shows
	details string // its CWEs and places; without any, the two names are equal
}

func show(words digest.Digest, details string, prompt int64) shown {
	plain := name{words, words.String()}
	if details == "" || prompt == firstPrompt {
		return shown{name: plain, plain: plain}
	}
	key := digest.OfStrings(plain.hex, details)
	return shown{name{key, key.String()}, plain, details}
}

type finding struct {
	shown
	words *schema.Finding
}

type entry struct {
	shown
	words *schema.TruthEntry
}

func showFinding(q judge.Question, prompt int64) *finding {
	var places []string
	for _, at := range q.Locations {
		places = append(places, place(at.File, at.Line, 0, at.URL))
	}
	// The order in which a scanner lists them makes no new question.
	slices.Sort(places)
	places = slices.Compact(places)
	if len(places) > maxPlaces {
		places = append(places[:maxPlaces], field("\nMore places: ", fmt.Sprint(len(places)-maxPlaces)))
	}
	details := field("\nCWE: ", cmp.Or(q.Finding.CWEs, q.Finding.CWE)) + strings.Join(places, "")
	return &finding{show(judge.FindingText(q.Finding), details, prompt), q.Finding}
}

func showEntry(e *schema.TruthEntry, prompt int64) *entry {
	details := field("\nCWE: ", cmp.Or(e.AcceptableCWEs, e.CWE)) + field("\nTest case: ", e.TestCase) + place(e.File, e.Line, e.EndLine, e.URL)
	return &entry{show(judge.EntryText(e), details, prompt), e}
}

func (f *finding) text() string {
	return "Title: " + f.words.Title + field("\nDescription: ", f.words.Description) + field("\nSteps: ", f.words.Steps) + f.details
}

func (e *entry) writeTo(prompt *strings.Builder) {
	prompt.WriteString(e.words.Name)
	for _, part := range [][2]string{{"\nCategory: ", e.words.Category}, {"\nDescription: ", e.words.Description}, {"\nMore: ", e.words.AdditionalInfo}, {"", e.details}} {
		if part[1] != "" {
			prompt.WriteString(part[0])
			prompt.WriteString(part[1])
		}
	}
}

// size leaves out the labels.
func (e *entry) size() int {
	return len(e.words.Name) + len(e.words.Category) + len(e.words.Description) + len(e.words.AdditionalInfo) + len(e.details)
}

func place(file string, line, endLine int64, url string) string {
	if line > 0 {
		file += fmt.Sprint(":", line)
	}
	if line > 0 && endLine > line {
		file += fmt.Sprint("-", endLine)
	}
	return field("\nFile: ", file) + field("\nURL: ", url)
}

func field(label, text string) string {
	if text == "" {
		return ""
	}
	return label + text
}
