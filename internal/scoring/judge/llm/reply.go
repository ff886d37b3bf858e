package llm

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"assay/internal/model"
	"assay/internal/scoring/judge/store"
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

var sentenceEnd = regexp.MustCompile(`[.!]\s|[\n。]`)

// standsBy reports whether the words around a verdict leave it standing.
func standsBy(isMatch bool, before, after string) bool {
	sentences := sentenceEnd.Split(strings.Trim(after, decoration), -1)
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

func readList(reply model.Reply, entries int) ([]store.Match, error) {
	object, before, after, err := reply.Object()
	if err != nil {
		return nil, err
	}
	// A name that is repeated or unknown, such as "match": false, may change what the rest means.
	var list struct{ Matches []struct{ ID, Reason string } }
	if json.Unmarshal(object, &list, json.MatchCaseInsensitiveNames(true), json.RejectUnknownMembers(true)) != nil {
		return nil, model.ErrNotObject
	}
	if list.Matches == nil {
		return nil, errors.New("the reply had no list of matches")
	}
	if !standsBy(len(list.Matches) > 0, before, after) {
		return nil, errHedged
	}
	var matches []store.Match
	for _, item := range list.Matches {
		number, labelled := strings.CutPrefix(strings.ToUpper(strings.Trim(item.ID, "[] ")), "T")
		n, err := strconv.Atoi(number)
		switch {
		case !labelled || err != nil || n < 1 || n > entries:
			return nil, errors.New("the reply named a label that is not in the list")
		case deniedReason(item.Reason):
			return nil, errHedged
		case !slices.ContainsFunc(matches, func(m store.Match) bool { return m.Entry == n-1 }):
			matches = append(matches, store.Match{Entry: n - 1, Reason: strings.TrimSpace(item.Reason)})
		}
	}
	return matches, nil
}

// verdictWord is the word alone on the first line, or in capitals before a punctuation mark.
// So "No, I cannot help", "NO IDEA" and "NO-ONE can tell" are not taken for a no.
var verdictWord = regexp.MustCompile("^[\\s*_`\"']*(?:Answer:[\\s*_`\"']*)?" +
	"(?:((?i)yes|no)[ \t\r*_`\"'.!]*(?:\n|$)|(YES|NO)[ *_]*(?:[.,:;(–—]|-+\\s))")

func readWord(reply model.Reply, _ int) ([]store.Match, error) {
	text, err := reply.Answer()
	if err != nil {
		return nil, err
	}
	found := verdictWord.FindStringSubmatch(text)
	if found == nil {
		return nil, errors.New("the reply was neither YES nor NO")
	}
	switch isMatch := strings.EqualFold(found[1]+found[2], "yes"); {
	case !standsBy(isMatch, "", text[len(found[0]):]):
		return nil, errHedged
	case isMatch:
		return []store.Match{{}}, nil
	}
	return nil, nil
}
