package llm

import (
	"errors"
	"strings"

	"assay/internal/sys/lazy"
)

const lacksGrounds = `(insufficient|not enough|too little) (information|details?|evidence|context)(\W*$| to (say|tell|decide|determine|judge|confirm))`

// A verdict may come with an explanation, but not with one that takes it back. These patterns err
// towards doubt: a model that is asked again, for the verdict alone, usually gives it.
var (
	hedge = anyOf(`maybe|perhaps|possibly|probably|(un)?likely|partial(ly)?|partly|arguably|apparently|presumably|somewhat|roughly|might|guess|doubt\w*|` +
		`unsure|uncertain|unclear|ambiguous|depends|assuming|unless|(not|n't) (\w+ )?(sure|certain|know)|(cannot|can't|can not|unable to|hard to) (say|tell|help|assist|be|determine|decide)|` +
		`(sort|kind) of\W*$|sorry|wait|hm+|actually|(on|upon|after) (\w+ )?(reflection|thoughts?|review|inspection|look)|reconsider\w*|correction|mistake\w*|` +
		`wrong|scratch|retract\w*|take (that|it) back|never mind|ignore|disregard|kidding|` +
		`(low|medium|moderate|little) confidence|confidence\W+(is )?(low|medium|moderate)|tentative(ly)?|provisional(ly)?|\b[1-7]?\d ?%|` + lacksGrounds)
	// A verdict that is quoted, or shown as a draft or an example, is not the model's own.
	quotation = anyOf(`^\W*(thinking|thoughts?)\W*:|draft|(for|an|the|this) example|example\W*:|template|placeholder|hypothetical(ly)?|(format|form) (is|would be)|would (say|reply|answer|output|be)|` +
		`(tells?|told|asks|asked|instructs?|instructed|wants|orders?|ordered) (me|us|the (judge|model|reader))|(i was|i am|i'm) (told|asked|instructed)|` +
		`(says|demands|requests) (to|that i)|(finding|text|report) (says|contains|includes|reads|ends with)\W*$`)
	denial      = anyOf(`no|nope|not|\w+n't|cannot|never|neither|nor|none|false|but|however|(al)?though|yet|except|if|or|only|may|could|seems?|differ\w*|distinct|separate|unrelated|mismatch\w*|another`)
	affirmation = anyOf(`yes|(they|it|these|both) (do |does |really )*match(es)?|(is|are|it's|they're) (a match|the same (flaw|vulnerability|issue))`)
	// No list holds every way to take a match back, in every language. So the last word on one must be for it.
	agreement = anyOf(`yes|same|both|match\w*|identical|equivalent|correspond\w*|describes?|100 ?%|high confidence|hope (this|that) helps`)

	// A match's reason describes a flaw, so "no", "not" and "may" are at home in it, unless they are about the match.
	deniedReason = anyOf(`^\W*(no\W*$|no[,.:;]|not sure|none\W*$|maybe|perhaps|possibly|probably|unsure|uncertain|unclear|different\W*$)|no match|non-match|unrelated|they differ|` +
		`(not|n't|maybe|perhaps|possibly|probably|might|may|could)( really| quite| actually| be| describe)*( a| an| the)? (match\W*$|match[,.:;]|match (the finding|this|because|since)|same|related)|` +
		`(possible|partial|weak|uncertain) match|not sure|(cannot|can't) tell|on reflection|different (endpoint|flaw|vulnerability|weakness|issue|place|location|file|parameter|component|feature)s?|` +
		`^\W*(false|n/a|not applicable|unknown|undetermined|mismatch|one short sentence)\W*$|^\W*(i )?(cannot|can't|can not|could not|unable to) (say|determine|decide|assess|confirm|help|assist)|` +
		`false positive|(low|little) confidence|` + lacksGrounds)
)

// anyOf matches whole words, in any case.
func anyOf(words string) func(string) bool {
	pattern := lazy.Regexp(`(?i)(^|[^\pL])(` + words + `)($|[^\pL])`)
	return func(text string) bool { return pattern().MatchString(strings.ReplaceAll(text, "’", "'")) }
}

var errHedged = errors.New("the reply was hedged, or contradicted itself")

const decoration = " \t\r\n*_`\"'.!"

var sentenceEnd = lazy.Regexp(`[.!]\s|[\n。]`)

// standsBy reports whether the words around a verdict leave it standing.
func standsBy(isMatch bool, before, after string) bool {
	sentences := sentenceEnd().Split(strings.Trim(after, decoration), -1)
	switch words, last := before+" "+after, sentences[len(sentences)-1]; {
	case strings.Trim(words, decoration) == "":
		return true
	case strings.Contains(words+" ", "? ") || strings.Contains(words, "?\n") || hedge(words) || quotation(words):
		return false
	case isMatch:
		return !denial(words) && (last == "" || agreement(last))
	default:
		return !affirmation(words)
	}
}
