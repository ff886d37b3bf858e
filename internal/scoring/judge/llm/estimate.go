package llm

import (
	"context"
	"fmt"
	"slices"

	"assay/internal/model"
	"assay/internal/render/markup"
	"assay/internal/scoring/judge"
	"assay/schema"
)

// Estimate is what a judge expects to spend, if every request is answered at the first try.
type Estimate struct {
	Judge    schema.ModelJudge
	Requests int64
	Pairs    int64
	Tokens   model.Usage // guessed from the bytes
	Cost     *float64    // before any discount for a cached prefix

	Rejudging   bool
	Unreachable error // why these requests cannot be sent
}

// The phases of a service.
const (
	unplanned int32 = iota // each job announces its own estimate
	surveying              // jobs only count
	planned                // the jobs have been counted together
)

// Survey gives one estimate for many jobs. While rehearse runs them, they count the requests
// that they would send, and make nothing. A pair counts once, in however many it comes up.
// The caller then calls Announce, and runs them again.
func (s *Service) Survey(rehearse func()) []Estimate {
	s.phase.Store(surveying)
	rehearse()
	s.phase.Store(planned)
	return s.counted()
}

// Announce tells the user what is about to be spent.
func (s *Service) Announce(estimates []Estimate) {
	for _, estimate := range estimates {
		if estimate.Unreachable == nil {
			s.watcher.Expect(estimate)
		}
	}
}

// Prepare comes before a job's first Decide, and returns whether the job is to go on. walk puts
// all the job's questions to the judge that it is given, which only counts them.
func (j *Judge) Prepare(walk func(judge.Judge) error) (bool, error) {
	phase := j.service.phase.Load()
	if phase == planned || !j.mayAsk {
		return true, nil
	}
	if err := walk(surveyor{j}); err != nil || phase == surveying {
		return false, err
	}
	estimates := j.service.counted()
	j.service.Announce(estimates)
	return true, Unreachable(estimates)
}

// Unreachable returns why some of the requests cannot be sent, or nil.
func Unreachable(estimates []Estimate) error {
	for _, estimate := range estimates {
		if estimate.Unreachable != nil {
			return estimate.Unreachable
		}
	}
	return nil
}

type surveyor struct{ *Judge }

func (s surveyor) Decide(_ context.Context, c judge.Case) ([]judge.Answer, error) {
	b := s.book
	_, tasks := b.plan(c, s.earlier, b.surveyed)
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, t := range tasks {
		b.expected.Requests++
		b.expected.Pairs += int64(len(t.entries))
		b.expected.Tokens.Input += model.Tokens(b.strategy.request(t.finding, t.entries).Bytes())
		b.expected.Tokens.Output += b.strategy.replyTokens
	}
	return make([]judge.Answer, len(c.Questions)), nil
}

// counted returns, by judge, what was counted since the last call.
func (s *Service) counted() []Estimate {
	s.mu.Lock()
	defer s.mu.Unlock()
	var estimates []Estimate
	for _, b := range s.books {
		b.mu.Lock()
		estimate := b.expected
		b.expected = Estimate{}
		b.mu.Unlock()
		if estimate.Requests > 0 {
			estimate.Judge, estimate.Cost, estimate.Unreachable = b.id, b.settings.Prices.Cost(estimate.Tokens), b.unreachable
			estimate.Rejudging = b.settings.Rejudge
			estimates = append(estimates, estimate)
		}
	}
	slices.SortFunc(estimates, func(a, b Estimate) int { return schema.CompareJudges(a.Judge, b.Judge) })
	return estimates
}

// String words the estimate for the user.
func (e Estimate) String() string {
	return fmt.Sprintf("%s at %s: %s for %s, about %s", Name(e.Judge), e.Judge.Endpoint,
		markup.Plural(e.Requests, "request"), markup.Plural(e.Pairs, "pair"), Spending(e.Tokens, e.Cost))
}

// Spending words some tokens, and their cost if it is known.
func Spending(tokens model.Usage, cost *float64) string {
	text := markup.Count(float64(tokens.Input)) + " tokens in"
	if tokens.Cached > 0 {
		text += " (" + markup.Count(float64(tokens.Cached)) + " cached)"
	}
	text += " and " + markup.Count(float64(tokens.Output)) + " out"
	if cost != nil {
		text += ", " + markup.Money(*cost)
	}
	return text
}
