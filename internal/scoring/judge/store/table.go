package store

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"assay/schema"
)

// Table holds the rows of answers tables in eight bytes each: there is one for every pair, and
// nearly all say the same no. Of several answers to one question, the first of the highest
// revision counts. The zero Table is empty. It is safe for concurrent reads.
type Table struct {
	entries  numbered[string]
	answers  numbered[Answer]
	subjects numbered[Subject]
	cells    [][]cell // by subject
}

// Subject is a finding, as one judge was shown it in one replicate.
type Subject struct {
	Judge     schema.ModelJudge
	Replicate int64
	Finding   string // a digest
}

type cell struct{ entry, answer int32 }

// numbered gives each distinct value a number.
type numbered[V comparable] struct {
	values  []V
	numbers map[V]int32
	last    int32
}

func (n *numbered[V]) number(value V) int32 {
	if n.numbers == nil {
		n.numbers = map[V]int32{}
	} else if n.values[n.last] == value {
		return n.last
	}
	var seen bool
	n.last, seen = n.numbers[value]
	if !seen {
		n.last = int32(len(n.values))
		n.values = append(n.values, value)
		n.numbers[value] = n.last
	}
	return n.last
}

// Add adds the answer on a subject and the entry with that digest.
func (t *Table) Add(s Subject, entry string, answer Answer) {
	i := t.subjects.number(s)
	if int(i) == len(t.cells) {
		t.cells = append(t.cells, nil)
	}
	t.cells[i] = append(t.cells[i], cell{t.entries.number(entry), t.answers.number(answer)})
}

// AddRow is Add for a table's row. It returns no error, and has the form that a scan wants.
func (t *Table) AddRow(row schema.Answer) error {
	t.Add(Subject{row.ModelJudge, row.Replicate, row.FindingDigest}, row.EntryDigest,
		Answer{row.IsMatch, row.Reason, row.Revision, Serving{row.ServedModel, row.TemperatureRefused}})
	return nil
}

// Lookup returns a subject's answers by the entry's digest.
func (t *Table) Lookup(s Subject) map[string]Answer {
	i, ok := t.subjects.numbers[s]
	if !ok {
		return nil
	}
	found := make(map[string]Answer, len(t.cells[i]))
	for _, c := range t.cells[i] {
		entry, answer := t.entries.values[c.entry], t.answers.values[c.answer]
		if old, ok := found[entry]; !ok || answer.Revision > old.Revision {
			found[entry] = answer
		}
	}
	return found
}

// Rows yields one row for each question, in the order of [schema.CompareAnswers].
func (t *Table) Rows() iter.Seq[schema.Answer] {
	return func(yield func(schema.Answer) bool) {
		ranks := make([]int, len(t.entries.values))
		for rank, entry := range slices.Sorted(slices.Values(t.entries.values)) {
			ranks[t.entries.numbers[entry]] = rank
		}
		for _, s := range slices.SortedFunc(slices.Values(t.subjects.values), compareSubjects) {
			cells := slices.Clone(t.cells[t.subjects.numbers[s]])
			slices.SortStableFunc(cells, func(a, b cell) int {
				if a.entry != b.entry {
					return ranks[a.entry] - ranks[b.entry]
				}
				return cmp.Compare(t.answers.values[b.answer].Revision, t.answers.values[a.answer].Revision)
			})
			for _, c := range slices.CompactFunc(cells, func(a, b cell) bool { return a.entry == b.entry }) {
				a := t.answers.values[c.answer]
				if !yield(schema.Answer{
					ModelJudge: s.Judge, Replicate: s.Replicate, FindingDigest: s.Finding, EntryDigest: t.entries.values[c.entry],
					Revision: a.Revision, IsMatch: a.IsMatch, Reason: a.Reason, ServedModel: a.Model, TemperatureRefused: a.TemperatureRefused,
				}) {
					return
				}
			}
		}
	}
}

func compareSubjects(a, b Subject) int {
	return cmp.Or(schema.CompareJudges(a.Judge, b.Judge), cmp.Compare(a.Replicate, b.Replicate), strings.Compare(a.Finding, b.Finding))
}
