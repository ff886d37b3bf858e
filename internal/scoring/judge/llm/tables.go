package llm

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"assay/internal/model"
	"assay/internal/scoring/judge/store"
	"assay/internal/sys/digest"
	"assay/schema"
)

// Recall tells the judge the answers that the experiment already has, which scan reads, those
// that count most first. The jobs that give one key share one reading. It comes before Prepare.
func (j *Judge) Recall(key digest.Digest, scan func(visit func(schema.Answer) error) error) (err error) {
	s := j.scheduler
	s.mu.Lock()
	if s.recalled[key] == nil {
		s.recalled[key] = sync.OnceValues(func() (*store.Table, error) {
			earlier := &store.Table{}
			return earlier, scan(earlier.AddRow)
		})
	}
	read := s.recalled[key]
	s.mu.Unlock()
	j.earlier, err = read()
	return err
}

func (j *Judge) count(usage model.Usage) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.replies++
	j.usage = j.usage.Add(usage)
}

// The methods below are for a judge that has decided all its cases.

// Answers yields the answers that the judge has used, new or not, sorted.
func (j *Judge) Answers() iter.Seq[schema.Answer] { return j.used.Rows() }

// KnewAll reports whether every answer was at hand, so that nothing was asked or left undecided.
func (j *Judge) KnewAll() bool { return !j.lacked }

// Caveat says how the answers differ from what the judge's name promises, if they do.
func (j *Judge) Caveat() string {
	id := j.scheduler.id
	var sentences []string
	for _, serving := range j.servings {
		if !model.SameModel(id.Model, serving.Model) {
			sentences = append(sentences, "The server answered with "+serving.Model+" in place of "+id.Model+".")
		}
		if serving.TemperatureRefused {
			sentences = append(sentences, "The model refused the temperature, and answered with its own default.")
		}
	}
	slices.Sort(sentences)
	const newer = "; --rejudge asks again with the newer prompt, which does."
	if id.PromptVersion == firstPrompt {
		sentences = append(sentences, "The judge keeps its earlier prompt, which shows no places or CWEs"+newer)
	} else if j.placeless {
		sentences = append(sentences, "Some stored answers are to an earlier prompt, which shows no places or CWEs"+newer)
	}
	return strings.Join(slices.Compact(sentences), " ")
}

// Usage returns a row for the judge's own requests, or none if it sent none.
func (j *Judge) Usage() []schema.Usage {
	if j.replies == 0 {
		return nil
	}
	row := schema.Usage{ModelJudge: j.scheduler.id, Replies: j.replies}
	if used := j.usage; used.Total() > 0 {
		row.InputTokens = &used.Input
		row.CachedTokens = &used.Cached
		row.CacheWriteTokens = &used.Written
		row.OutputTokens = &used.Output
		row.Cost = j.scheduler.settings.Prices.Cost(used)
	}
	return []schema.Usage{row}
}
