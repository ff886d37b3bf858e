package llm

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"assay/internal/model"
	"assay/internal/scoring/judge/store"
	"assay/internal/sys/lazy"
)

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
var verdictWord = lazy.Regexp("^[\\s*_`\"']*(?:Answer:[\\s*_`\"']*)?" +
	"(?:((?i)yes|no)[ \t\r*_`\"'.!]*(?:\n|$)|(YES|NO)[ *_]*(?:[.,:;(–—]|-+\\s))")

func readWord(reply model.Reply, _ int) ([]store.Match, error) {
	text, err := reply.Answer()
	if err != nil {
		return nil, err
	}
	found := verdictWord().FindStringSubmatch(text)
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
