package llm

import (
	"assay/internal/judge"
	"assay/internal/model"
	"assay/schema"
)

// Estimate is what a judge expects to spend, if every request is answered at once.
type Estimate struct {
	Judge    schema.ModelJudge
	Requests int64
	Pairs    int64
	Tokens   model.Usage // guessed from the bytes

	Unreachable error // why these requests cannot be sent
}

// Survey counts the requests that deciding c would take, and sends none.
// A pair counts once, in however many surveys it comes up.
func (j *Judge) Survey(c judge.Case) {
	b := j.book
	_, tasks := b.plan(c, j.earlier, b.surveyed)
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, t := range tasks {
		b.expected.Requests++
		b.expected.Pairs += int64(len(t.entries))
		b.expected.Tokens.Input += model.Tokens(b.strategy.request(t.finding, t.entries).Bytes())
		b.expected.Tokens.Output += b.strategy.replyTokens
	}
}

// Announce tells the watcher what was surveyed since the last call, and returns it by judge.
func (s *Service) Announce() []Estimate {
	s.mu.Lock()
	defer s.mu.Unlock()
	var estimates []Estimate
	for _, b := range s.books {
		b.mu.Lock()
		estimate := b.expected
		b.expected = Estimate{}
		b.mu.Unlock()
		if estimate.Requests > 0 {
			estimate.Judge, estimate.Unreachable = b.id, b.unreachable
			s.watcher.Expect(estimate)
			estimates = append(estimates, estimate)
		}
	}
	return estimates
}
