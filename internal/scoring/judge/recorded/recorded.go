// Package recorded answers from the verdicts that EthiBench recorded. A verdict holds for the
// texts that it was given on, so a finding or an entry that is new or edited is undecided.
package recorded

import (
	"context"
	"slices"

	"assay/internal/scoring/judge"
	"assay/schema"
)

// Name is the judge's name.
const Name = "recorded"

// The reasons that it gives. A recording holds none of its own.
const (
	reasonMatch      = "recorded by EthiBench"
	ReasonNewFinding = "the finding is new or edited since the recording"
	reasonNewEntry   = "the truth entry is new or edited since the recording"
)

// Judge is the recorded judge.
type Judge struct {
	judged     map[text][]*judgement // equal texts in recorded order
	entries    map[text][]string     // the recorded ids of an entry's text
	replicates map[string]int        // by run
	assumed    bool
}

// text is the digest of a finding or an entry of a target.
type text struct {
	target, digest string
	replicate      int // 0 for an entry
}

type judgement struct {
	run, uuid string
	matched   []string
}

// New indexes the tables of the recording stage.
func New(answers []schema.RecordedAnswer, truth []schema.RecordedEntry) *Judge {
	j := &Judge{judged: map[text][]*judgement{}, entries: map[text][]string{}, replicates: map[string]int{}}
	for _, entry := range truth {
		key := text{target: entry.Target, digest: entry.EntryText}
		j.entries[key], j.assumed = append(j.entries[key], entry.TruthID), j.assumed || entry.Assumed
	}
	for _, answer := range answers {
		key := text{answer.Target, answer.FindingText, int(answer.Replicate)}
		list := j.judged[key]
		if len(list) == 0 || list[len(list)-1].run != answer.Run || list[len(list)-1].uuid != answer.UUID {
			list = append(list, &judgement{run: answer.Run, uuid: answer.UUID})
			j.judged[key] = list
		}
		list[len(list)-1].matched = append(list[len(list)-1].matched, answer.TruthID)
		j.replicates[answer.Run] = max(j.replicates[answer.Run], key.replicate)
	}
	return j
}

// Name implements judge.Judge.
func (*Judge) Name() string { return Name }

// Replicates returns how many were recorded for a run. A run with no verdicts has as many as the others.
func (j *Judge) Replicates(run string) int {
	if n, ok := j.replicates[run]; ok {
		return n
	}
	most := 1
	for _, n := range j.replicates {
		most = max(most, n)
	}
	return most
}

// AssumesTruth reports whether today's truth stands in for the one that was recorded.
func (j *Judge) AssumesTruth() bool { return j.assumed }

// Decide implements judge.Judge.
func (j *Judge) Decide(_ context.Context, c judge.Case) ([]judge.Answer, error) {
	// An entry keeps its verdicts under a new id, as long as its text is the same.
	recordedID := make([]string, len(c.Truth))
	for i := range c.Truth {
		entry := &c.Truth[i]
		ids := j.entries[text{target: entry.Target, digest: judge.EntryText(entry).String()}]
		if len(ids) > 0 {
			recordedID[i] = ids[max(0, slices.Index(ids, entry.TruthID))]
		}
	}
	answers := make([]judge.Answer, len(c.Questions))
	occurrences := map[text]int{}
	for i, q := range c.Questions {
		key := text{q.Finding.Target, judge.FindingText(q.Finding).String(), c.Replicate}
		found := choose(j.judged[key], q.Finding, occurrences[key])
		occurrences[key]++
		for _, entry := range q.Entries {
			switch answer := &answers[i]; {
			case found == nil:
				answer.Undecided = append(answer.Undecided, judge.Pair{Entry: entry, Reason: ReasonNewFinding})
			case recordedID[entry] == "":
				answer.Undecided = append(answer.Undecided, judge.Pair{Entry: entry, Reason: reasonNewEntry})
			case slices.Contains(found.matched, recordedID[entry]):
				answer.Matches = append(answer.Matches, judge.Pair{Entry: entry, Reason: reasonMatch})
			}
		}
	}
	return answers, nil
}

// choose picks among the judgements of equal texts: those of the finding's run if there are any,
// then the one with its uuid, else the next in order. Further copies start over.
func choose(equal []*judgement, finding *schema.Finding, occurrence int) *judgement {
	if own := slices.DeleteFunc(slices.Clone(equal), func(j *judgement) bool { return j.run != finding.Run }); len(own) > 0 {
		equal = own
	}
	if len(equal) == 0 {
		return nil
	}
	if i := slices.IndexFunc(equal, func(j *judgement) bool { return j.uuid == finding.FindingID }); i >= 0 {
		return equal[i]
	}
	return equal[occurrence%len(equal)]
}
