package llm

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"assay/internal/model"
	"assay/internal/scoring/judge/store"
	"assay/internal/sys/digest"
	"assay/schema"
)

// Recall tells the judge the answers that the experiment already has, which scan reads. Other
// judges' are passed over. The jobs that give one key share one reading. It comes before Prepare.
func (j *Judge) Recall(key digest.Digest, scan func(visit func(schema.Answer) error) error) (err error) {
	b := j.book
	b.mu.Lock()
	if b.recalled[key] == nil {
		b.recalled[key] = sync.OnceValues(func() (map[subject]answers, error) {
			earlier := map[subject]answers{}
			return earlier, scan(func(row schema.Answer) error { return b.recall(earlier, row) })
		})
	}
	read := b.recalled[key]
	b.mu.Unlock()
	j.earlier, err = read()
	return err
}

// recall lets a later row win, unless its revision is lower.
func (b *book) recall(earlier map[subject]answers, row schema.Answer) error {
	if row.ModelJudge != b.id {
		return nil
	}
	var finding, entry digest.Digest
	if err := cmp.Or(finding.UnmarshalText([]byte(row.FindingDigest)), entry.UnmarshalText([]byte(row.EntryDigest))); err != nil {
		return fmt.Errorf("table %s: %w", schema.Answers.Name, err)
	}
	s := subject{int(row.Replicate), finding}
	if earlier[s] == nil {
		earlier[s] = answers{}
	}
	if row.Revision >= earlier[s][entry].Revision {
		earlier[s][entry] = store.Answer{IsMatch: row.IsMatch, Reason: row.Reason, Revision: row.Revision}
	}
	return nil
}

func (j *Judge) keep(s subject, decided answers) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.used[s] == nil {
		j.used[s] = decided
	} else {
		maps.Copy(j.used[s], decided)
	}
}

func (j *Judge) count(usage model.Usage) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.replies++
	j.usage = j.usage.Add(usage)
}

// Answers returns the answers that the judge has used, new or not, sorted.
func (j *Judge) Answers() []schema.Answer {
	j.mu.Lock()
	defer j.mu.Unlock()
	var rows []schema.Answer
	entries := map[digest.Digest]string{}
	for s, decided := range j.used {
		finding := s.finding.String()
		for entry, answer := range decided {
			if entries[entry] == "" {
				entries[entry] = entry.String()
			}
			rows = append(rows, schema.Answer{
				ModelJudge: j.book.id, Replicate: int64(s.replicate), FindingDigest: finding, EntryDigest: entries[entry],
				Revision: answer.Revision, IsMatch: answer.IsMatch, Reason: answer.Reason,
			})
		}
	}
	slices.SortFunc(rows, schema.CompareAnswers)
	return rows
}

// Usage returns a row for the judge's own requests, or none if it sent none.
func (j *Judge) Usage() []schema.Usage {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.replies == 0 {
		return nil
	}
	row := schema.Usage{ModelJudge: j.book.id, Replies: j.replies}
	if used := j.usage; used.Total() > 0 {
		row.InputTokens, row.CachedTokens, row.OutputTokens = &used.Input, &used.Cached, &used.Output
		row.Cost = j.book.settings.Prices.Cost(used)
	}
	return []schema.Usage{row}
}
