// Package similarity is the fixed measure that breaks ties between assignments.
//
// It is the same under every judge and shares nothing with the offline one, so that tuning a
// judge moves no other result. Changing it changes severity, coverage and the strict scores.
package similarity

import (
	"math"
	"unicode"

	"assay/schema"
)

// Most is the similarity of a finding that has all the words of an entry.
const Most = 10000

// Measure compares one finding at a time with a target's entries.
type Measure struct {
	words   map[uint64]int
	weight  []int64 // by word: the rarer among the entries, the more
	entries []entry
	seen    []int // by word: the last finding that had it
	finding int
}

// entry lists the words of an entry, those of its name a second time.
type entry struct {
	words []int32
	total int64
}

// New indexes a target's entries.
func New(truth []schema.TruthEntry) *Measure {
	m := &Measure{words: make(map[uint64]int, min(16*len(truth), 4096)), entries: make([]entry, len(truth))}
	var count, lastIn []int // by word: how many entries have it, and the last text that did
	all := make([]int32, 0, 80*len(truth))
	for i := range truth {
		e := &truth[i]
		first := len(all)
		for field, text := range [...]string{e.Name, e.Category, e.Description, e.AdditionalInfo, e.Name} {
			part := field / 4
			stamp := 2*i + part + 1
			eachWord(text, func(word uint64) {
				id, known := m.words[word]
				if !known {
					id, count, lastIn = len(count), append(count, 0), append(lastIn, 0)
					m.words[word] = id
				}
				if lastIn[id] != stamp {
					lastIn[id], count[id] = stamp, count[id]+1-part
					all = append(all, int32(id))
				}
			})
		}
		m.entries[i].words = all[first:]
	}
	m.weight, m.seen = make([]int64, len(count)), make([]int, len(count))
	for id, n := range count {
		m.weight[id] = int64(math.Round(100 * math.Log(1+float64(len(truth))/float64(n))))
	}
	for i := range m.entries {
		for _, id := range m.entries[i].words {
			m.entries[i].total += m.weight[id]
		}
	}
	return m
}

// Load makes f the finding that To speaks of.
func (m *Measure) Load(f *schema.Finding) {
	m.finding++
	for _, text := range []string{f.Title, f.Description, f.Steps} {
		eachWord(text, func(word uint64) {
			if id, ok := m.words[word]; ok {
				m.seen[id] = m.finding
			}
		})
	}
}

// To returns the weighted share of an entry's words that the finding has, from 0 to Most.
func (m *Measure) To(index int) int64 {
	e := m.entries[index]
	var shared int64
	for _, id := range e.words {
		if m.seen[id] == m.finding {
			shared += m.weight[id]
		}
	}
	return Most * shared / max(e.total, 1)
}

// eachWord visits the FNV-1a hash of each run of letters and digits, in lower case.
func eachWord(text string, visit func(word uint64)) {
	const empty, prime = 14695981039346656037, 1099511628211
	word := uint64(empty)
	for _, r := range text {
		switch {
		case 'a' <= r && r <= 'z':
			word = (word ^ uint64(r)) * prime
		case r >= '0' && (unicode.IsLetter(r) || unicode.IsDigit(r)):
			word = (word ^ uint64(unicode.ToLower(r))) * prime
		case word != empty:
			visit(word)
			word = empty
		}
	}
	if word != empty {
		visit(word)
	}
}
