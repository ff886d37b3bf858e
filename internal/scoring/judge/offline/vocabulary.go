package offline

import (
	_ "embed"
	"fmt"
	"iter"
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

//go:embed vocabulary.yaml
var vocabularyYAML []byte

// A term numbers a stem. The vocabulary's stems come first, then those met in a case.
type term int32

// classes is a set of vulnerability classes, one bit each.
type classes uint64

const everyClass = ^classes(0)

func (c classes) count() float64 { return float64(bits.OnesCount64(uint64(c))) }

// each yields the numbers of the classes.
func (c classes) each() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := c; rest != 0 && yield(bits.TrailingZeros64(uint64(rest))); rest &= rest - 1 {
		}
	}
}

// vocabulary is vocabulary.yaml, arranged for reading text. It never changes once built.
type vocabulary struct {
	terms    map[string]term // by stem
	meanings []meaning       // by term
	byCWE    map[string]classes
	names    []string // by class
	mainCWEs []string // by class
	broad    classes
	siteWide classes // settings of the server
	families map[string]classes
}

// meaning is what the vocabulary knows of a term.
type meaning struct {
	word     string
	weight   float64
	names    classes   // those that it helps to name; all, if it tells only what kind of flaw something is
	synonyms []synonym // those that start with the term, longest first
	cues     []cue
}

type synonym struct {
	phrase []term
	means  term
}

// A cue names a class when the other terms stand shortly before the one that holds it.
type cue struct {
	others []term
	class  classes
}

const commonWeight = 0.25

var builtIn = sync.OnceValue(func() *vocabulary {
	v, err := parseVocabulary(vocabularyYAML)
	if err != nil {
		panic(fmt.Errorf("vocabulary.yaml: %w", err))
	}
	return v
})

func parseVocabulary(text []byte) (*vocabulary, error) {
	var file struct {
		Ignored, Common, Kinds string
		Synonyms               map[string][]string
		Classes                []struct {
			Name, Family string
			Broad        bool
			CWEs         []int
			Cues         []string
		}
	}
	if err := yaml.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	v := &vocabulary{terms: map[string]term{}, byCWE: map[string]classes{}, families: map[string]classes{}}
	for _, t := range v.add(file.Common) {
		v.meanings[t].weight = commonWeight
	}
	for _, t := range v.add(file.Common + file.Kinds) {
		v.meanings[t].names = everyClass
	}
	for _, t := range v.add(file.Ignored) {
		v.meanings[t].weight = 0
	}
	for _, word := range slices.Sorted(maps.Keys(file.Synonyms)) {
		for _, phrase := range file.Synonyms[word] {
			s := synonym{v.add(phrase), v.add(word)[0]}
			m := &v.meanings[s.phrase[0]]
			m.synonyms = append(m.synonyms, s)
			slices.SortStableFunc(m.synonyms, func(a, b synonym) int { return len(b.phrase) - len(a.phrase) })
		}
	}
	for i, c := range file.Classes {
		class := classes(1) << i
		if class == 0 {
			return nil, fmt.Errorf("no room for the class %q", c.Name)
		}
		v.names = append(v.names, c.Name)
		if v.mainCWEs = append(v.mainCWEs, ""); len(c.CWEs) > 0 {
			v.mainCWEs[i] = "CWE-" + strconv.Itoa(c.CWEs[0])
		}
		if c.Family != "" {
			v.families[c.Family] |= class
		}
		if c.Broad {
			v.broad |= class
		}
		for _, cwe := range c.CWEs {
			v.byCWE["CWE-"+strconv.Itoa(cwe)] |= class
		}
		for _, t := range v.add(c.Name + " " + strings.Join(c.Cues, " ")) {
			v.meanings[t].names |= class
		}
		for _, pattern := range c.Cues {
			v.addCue(class, nil, strings.Fields(pattern))
		}
	}
	v.siteWide = v.families["header"]
	return v, nil
}

// add returns the terms of a text, and numbers those that are new.
func (v *vocabulary) add(text string) []term {
	var terms []term
	for word := range words(text) {
		t, known := v.terms[stem(word)]
		if !known {
			t = term(len(v.meanings))
			v.terms[stem(word)] = t
			v.meanings = append(v.meanings, meaning{word: word, weight: 1})
		}
		terms = append(terms, t)
	}
	return terms
}

// addCue files each choice of one word per slot under each of its terms, since any may come last.
func (v *vocabulary) addCue(class classes, chosen []term, slots []string) {
	if len(slots) > 0 {
		for _, t := range v.add(slots[0]) {
			v.addCue(class, append(chosen, t), slots[1:])
		}
		return
	}
	for i, t := range chosen {
		m := &v.meanings[t]
		m.cues = append(m.cues, cue{slices.Concat(chosen[:i], chosen[i+1:]), class})
	}
}

// related widens a set to the families of its classes.
func (v *vocabulary) related(c classes) classes {
	for _, family := range v.families {
		if family&c != 0 {
			c |= family
		}
	}
	return c
}
