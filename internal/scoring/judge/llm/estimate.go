package llm

import (
	"context"
	"fmt"
	"slices"

	"assay/internal/model"
	"assay/internal/render/markup"
	"assay/internal/scoring/judge"
	"assay/internal/scoring/judge/store"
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
	Resumes     bool  // it goes on with a --rejudge that was stopped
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

// surveyor notes cases, to be counted once all are known.
type surveyor struct{ *Judge }

type surveyedCase struct {
	judge.Case
	earlier *store.Table
}

func (j surveyor) Decide(_ context.Context, c judge.Case) ([]judge.Answer, error) {
	s := j.scheduler
	s.mu.Lock()
	defer s.mu.Unlock()
	s.surveyed = append(s.surveyed, surveyedCase{c, j.earlier})
	return make([]judge.Answer, len(c.Questions)), nil
}

// counted returns, by judge, the requests for what was surveyed since the last call.
func (s *Service) counted() []Estimate {
	s.mu.Lock()
	defer s.mu.Unlock()
	var estimates []Estimate
	for _, scheduler := range s.schedulers {
		if estimate := scheduler.count(); estimate.Requests > 0 {
			estimates = append(estimates, estimate)
		}
	}
	slices.SortFunc(estimates, func(a, b Estimate) int { return schema.CompareJudges(a.Judge, b.Judge) })
	return estimates
}

func (s *scheduler) count() Estimate {
	s.mu.Lock()
	cases := s.surveyed
	s.surveyed = nil
	s.mu.Unlock()
	e := Estimate{Judge: s.id, Rejudging: s.settings.Rejudge, Unreachable: s.unreachable}
	if e.Rejudging {
		s.planRejudging(cases)
	}
	var due []store.Reply
	for _, c := range cases {
		s.walk(c.Case, c.earlier, func(_ int, f *finding, pairs []pair) {
			e.Resumes = e.Resumes || anyOutdated(pairs)
			for _, t := range s.claim(c.Replicate, f, pairs, s.counted) {
				e.Requests++
				e.Pairs += int64(len(t.entries))
				e.Tokens.Input += model.Tokens(s.strategy.request(f, t.entries).Bytes())
				e.Tokens.Output += s.strategy.replyTokens
				if e.Rejudging {
					due = append(due, t.stored(taskReply{entries: t.entries}))
				}
			}
		})
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rejudge.due = append(s.rejudge.due, due...)
	e.Cost = s.settings.Prices.Cost(e.Tokens)
	return e
}

// planRejudging finds whether an earlier --rejudge is to be finished, and the revision to reach.
func (s *scheduler) planRejudging(cases []surveyedCase) {
	for _, c := range cases {
		s.walk(c.Case, c.earlier, func(_ int, _ *finding, pairs []pair) {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.rejudge.resumes = s.rejudge.resumes || anyOutdated(pairs)
			for _, p := range pairs {
				s.rejudge.revision = max(s.rejudge.revision, p.nextRevision(), 1)
			}
		})
	}
}

func anyOutdated(pairs []pair) bool {
	return slices.ContainsFunc(pairs, func(p pair) bool { return p.outdated() })
}

// String words the estimate for the user.
func (e Estimate) String() string {
	text := fmt.Sprintf("%s at %s: %s for %s, about %s", Name(e.Judge), e.Judge.Endpoint,
		markup.Plural(e.Requests, "request"), markup.Plural(e.Pairs, "pair"), Spending(e.Tokens, e.Cost))
	if e.Resumes {
		text += ", to finish a --rejudge that was stopped"
	}
	return text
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
