package offline

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"assay/internal/input"
	"assay/internal/scoring/judge"
	"assay/schema"
)

// A document is what the judge keeps of a finding or an entry.
// Its head is the title or name with the declared class, and its body is the rest.
type document struct {
	mentions  []mention // in order of appearance, so that sums do not depend on how terms are numbered
	head      classes
	body      classes // without those of the head
	cwes      []string
	endpoints []string
	files     []place // those given as locations
	hasURL    bool    // an endpoint was given as a location, and not just mentioned
}

func (d *document) located() bool { return d.hasURL || d.files != nil }

// mention is how a document uses one term.
type mention struct {
	term     term
	specific bool    // it says more than the class does
	count    float64 // weighted by the part that it is in
	part     part    // the first that has it
}

// part is a place in a document, from the most telling to the least.
type part int

const (
	title part = iota
	description
	category
	filePath
	steps
)

var partWeights = [...]float64{title: 3, description: 1, category: 1, filePath: 1, steps: 0.3}

// A reader turns texts into documents. It numbers the terms that the vocabulary lacks.
type reader struct {
	*vocabulary
	byToken  map[string][]term
	byStem   map[string]term
	newWords []string // by term, after those of the vocabulary
	slots    []int32  // by term: its place in the open document's mentions, from 1
	buffer   []term
}

// newReader makes room for the words of about so many texts.
func newReader(v *vocabulary, texts int) *reader {
	words := min(1500, 75*texts)
	return &reader{
		vocabulary: v, slots: make([]int32, len(v.meanings)),
		byToken: make(map[string][]term, words), byStem: make(map[string]term, words),
	}
}

func (r *reader) finding(q judge.Question) document {
	var d document
	f := q.Finding
	r.declare(&d, f.CWE+","+f.CWEs)
	d.head |= r.read(&d, title, f.Title)
	d.body = r.read(&d, description, f.Description)
	for _, l := range q.Locations {
		r.locate(&d, l.URL, l.File, l.Line)
	}
	r.read(&d, steps, f.Steps)
	return r.close(d)
}

func (r *reader) entry(e *schema.TruthEntry) document {
	var d document
	r.declare(&d, e.CWE+","+e.AcceptableCWEs)
	d.head |= r.read(&d, title, e.Name)
	d.head |= r.read(&d, category, e.Category)
	d.body = r.read(&d, description, e.Description)
	file, lines := input.FileAndLines(e.File)
	r.locate(&d, e.URL, file, cmp.Or(append([]int64{e.Line}, lines...)...))
	r.read(&d, description, e.TestCase)
	r.read(&d, steps, e.AdditionalInfo)
	return r.close(d)
}

// locate adds a place. A file is no endpoint, since it cannot contradict one.
func (r *reader) locate(d *document, url, file string, line int64) {
	for endpoint := range endpoints(url) {
		r.read(d, description, endpoint)
		d.hasURL = true
	}
	if file != "" {
		r.read(d, filePath, file)
		d.files = append(d.files, place{cleanFile(file), line})
	}
}

// declare notes the CWEs of a comma-separated list.
func (r *reader) declare(d *document, cwes string) {
	for cwe := range strings.SplitSeq(cwes, ",") {
		if cwe != "" && !slices.Contains(d.cwes, cwe) {
			d.cwes = append(d.cwes, cwe)
			d.head |= r.byCWE[cwe]
		}
	}
}

// read adds a text to a document, and returns the classes that it names.
func (r *reader) read(d *document, p part, text string) classes {
	terms := r.termsOf(text)
	d.mentions = slices.Grow(d.mentions, min(len(terms), len(r.slots)))
	for _, t := range terms {
		if r.slots[t] == 0 {
			d.mentions = append(d.mentions, mention{term: t, part: p})
			r.slots[t] = int32(len(d.mentions))
		}
		d.mentions[r.slots[t]-1].count += partWeights[p]
	}
	if p == steps || p == filePath {
		return 0
	}
	d.endpoints = slices.AppendSeq(d.endpoints, endpoints(text))
	return r.classesOf(terms)
}

func (r *reader) close(d document) document {
	if d.head == 0 {
		d.head = d.body
	}
	d.body &^= d.head
	for i := range d.mentions {
		m := &d.mentions[i]
		r.slots[m.term] = 0
		m.specific = r.isSpecific(*m, cmp.Or(d.head&^r.broad, everyClass))
	}
	slices.Sort(d.endpoints)
	d.endpoints = slices.Compact(d.endpoints)
	return d
}

// isSpecific reports whether a mention says more than some classes do.
func (r *reader) isSpecific(m mention, beyond classes) bool {
	names := r.meaning(m.term).names
	return names != everyClass && names&beyond == 0 && m.part != category
}

// termsOf returns the terms that count, with synonyms replaced. The next call reuses the slice.
func (r *reader) termsOf(text string) []term {
	r.buffer = r.buffer[:0]
	for token := range tokens(norm.NFC.String(text)) { // an accent may be a character of its own
		r.buffer = append(r.buffer, r.termsOfToken(token)...)
	}
	kept := r.buffer[:0]
	for rest := r.buffer; len(rest) > 0; {
		t, length := rest[0], 1
		for _, s := range r.meaning(t).synonyms {
			if len(s.phrase) <= len(rest) && slices.Equal(s.phrase, rest[:len(s.phrase)]) {
				t, length = s.means, len(s.phrase)
				break
			}
		}
		if r.meaning(t).weight > 0 {
			kept = append(kept, t)
		}
		rest = rest[length:]
	}
	return kept
}

// termsOfToken splits a name in code into its words, unless the vocabulary knows it whole, as it does HttpOnly.
func (r *reader) termsOfToken(token string) []term {
	terms, known := r.byToken[token]
	if known {
		return terms
	}
	lower := strings.ToLower(token)
	if _, whole := r.terms[stem(lower)]; !whole && lower != token {
		lower = strings.ToLower(uncamel(token))
	}
	for word := range words(lower) {
		terms = append(terms, r.termOf(word))
	}
	r.byToken[token] = terms
	return terms
}

func (r *reader) termOf(word string) term {
	s := stem(word)
	t, known := r.terms[s]
	if !known {
		if t, known = r.byStem[s]; !known {
			t = term(len(r.slots))
			r.byStem[s] = t
			r.slots, r.newWords = append(r.slots, 0), append(r.newWords, word)
		}
	}
	return t
}

// spell returns the first word that had a term's stem.
func (r *reader) spell(t term) string {
	if int(t) < len(r.meanings) {
		return r.meanings[t].word
	}
	return r.newWords[int(t)-len(r.meanings)]
}

var plainWord = meaning{weight: 1}

func (r *reader) meaning(t term) *meaning {
	if int(t) < len(r.meanings) {
		return &r.meanings[t]
	}
	return &plainWord
}

// cueReach is how many terms may lie from a cue's first word to its last.
const cueReach = 4

func (r *reader) classesOf(terms []term) (found classes) {
	for i, t := range terms {
		before := terms[max(0, i-cueReach):i]
		for _, c := range r.meaning(t).cues {
			if !slices.ContainsFunc(c.others, func(other term) bool { return !slices.Contains(before, other) }) {
				found |= c.class
			}
		}
	}
	return found
}
