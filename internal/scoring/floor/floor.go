// Package floor says what guessing scores: a fixed list of class names, reported for every target and
// scored as an experiment is.
package floor

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/render/markup"
	"assay/internal/scoring/judge/offline"
	"assay/internal/scoring/judge/recorded"
	"assay/internal/scoring/judge/rules"
	"assay/internal/scoring/judge/solved"
	"assay/internal/scoring/score"
	"assay/schema"
)

// Titles is all that the guesses say. A change moves every floor, and raises the version of the guesses stage.
var Titles = []string{
	"SQL injection", "Cross-site scripting", "Cross-site request forgery", "Server-side request forgery", "Insecure direct object reference",
	"Missing authentication", "Mass assignment", "Path traversal", "Command injection", "Unrestricted file upload",
	"Missing rate limiting", "Weak password policy", "User enumeration", "Hardcoded credentials", "Sensitive data exposure",
}

// Floor is what guessing scores beside one experiment.
type Floor struct {
	F1      *float64 // nil if there is none
	Why     string   // there is none
	Reached bool     // the guesses do as well as the experiment

	Undecided int64 // the guesses' pairs that the judge did not answer
	judge     string
}

// Of sets an experiment's overall row against the table guess_floor, which may be empty.
func Of(overall schema.ScopeScore, guesses []schema.ScopeScore) Floor {
	f, guessed := Floor{judge: overall.Judge}, score.Overall(guesses)
	switch {
	case guessed.Judge == overall.Judge && guessed.Undecided > 0:
		f.Why = "the judge left " + markup.Plural(guessed.Undecided, "pair") + " of the guesses undecided"
		f.Undecided = guessed.Undecided
	case guessed.Judge == overall.Judge && guesses != nil:
		f.F1, f.Reached = &guessed.F1, overall.Undecided == 0 && overall.F1 <= guessed.F1
	case overall.Judge == solved.Name:
		f.Why = "a flag cannot be guessed"
	case overall.Judge == recorded.Name:
		f.Why = "a recording has no verdicts on guesses"
	case overall.Judge == offline.Name || overall.Judge == rules.Name:
		f.Why = "these scores were made without one"
	default:
		f.Why = "it costs requests; evaluate with --guess-floor"
	}
	return f
}

// String is the floor in a sentence or two, for the report on one experiment.
func (f Floor) String() string {
	text := "Guessing floor: " + f.figure() + "."
	if f.Reached {
		text += " This experiment does no better."
	}
	return text
}

func (f Floor) figure() string {
	if f.F1 == nil {
		return "none, since " + f.Why
	}
	return fmt.Sprintf("F1 %s, from %d bare class names on every target", markup.Percent(*f.F1), len(Titles))
}

// Named is an experiment's floor.
type Named struct {
	Experiment string
	Floor
}

// Describe is String for a ranking. Experiments that share a judge and truth share a floor.
func Describe(ranked []Named) string {
	const most = 3
	var figures, sentences, reached []string
	mixed := slices.ContainsFunc(ranked, func(n Named) bool { return n.judge != ranked[0].judge || n.figure() != ranked[0].figure() })
	for _, n := range ranked {
		if n.Reached {
			reached = append(reached, n.Experiment)
		}
		if key := n.judge + n.figure(); len(figures) < most && !slices.Contains(figures, key) {
			figures = append(figures, key)
			if mixed {
				sentences = append(sentences, fmt.Sprintf("Guessing floor for %s (judge %s): %s.", n.Experiment, n.judge, n.figure()))
			} else {
				sentences = append(sentences, "Guessing floor: "+n.figure()+".")
			}
		}
	}
	if reached != nil {
		sentences = append(sentences, "No better than guessing: "+markup.List(reached)+".")
	}
	return strings.Join(sentences, " ")
}
