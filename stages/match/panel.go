package match

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"assay/internal/scoring/judge"
	"assay/internal/scoring/judge/llm"
	"assay/internal/scoring/judge/rules"
	"assay/internal/scoring/override"
	"assay/internal/scoring/similarity"
	"assay/schema"
)

// panel is judges in a row: each gets the pairs that those before it left undecided.
type panel struct {
	judges     []judge.Judge // the first gives the panel its name
	model      *llm.Judge    // the last of them, if that is a model
	replicates func(run string) int
	overrides  override.Set
	caveat     string
	identity   string
}

// ruling is a judge's word on a question's entry.
type ruling struct {
	judge.Pair
	verdict schema.Decision
	judge   string
}

// decideAll takes all cases at once: a judge that waits on a model keeps its own limit.
func (p panel) decideAll(ctx context.Context, cases []judge.Case) ([]schema.Verdict, error) {
	verdicts := make([][]schema.Verdict, len(cases))
	group, ctx := errgroup.WithContext(ctx)
	for i, c := range cases {
		group.Go(func() (err error) {
			verdicts[i], err = p.decide(ctx, c)
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(verdicts...), err
}

// decide returns a case's verdicts, by finding and then by entry.
func (p panel) decide(ctx context.Context, c judge.Case) ([]schema.Verdict, error) {
	rulings := make([][]ruling, len(c.Questions))
	people := newBench(p.overrides, c)
	for i, j := range p.judges {
		err := ask(ctx, j, c, rulings, func(q int) []int {
			if i == 0 {
				return people.open(q, c.Questions[q].Entries)
			}
			return reopen(&rulings[q])
		})
		if err != nil {
			return nil, err
		}
	}
	people.rule(rulings, p.model != nil)
	// A trap is a place, so rules decide on it under any judge. A finding that matched a real entry hits none.
	if traps := slices.DeleteFunc(indexesOf(c.Truth, false), func(i int) bool { return !rules.CanJudge(c.Truth[i]) }); len(traps) > 0 {
		err := ask(ctx, rules.Judge{Report: c.Questions}, c, rulings, func(q int) []int {
			if len(rulings[q]) > 0 {
				return nil
			}
			return people.open(q, traps)
		})
		if err != nil {
			return nil, err
		}
	}
	return verdictsOf(c, rulings), nil
}

// ask puts to a judge each question for which entriesOf gives entries, and adds its rulings.
func ask(ctx context.Context, j judge.Judge, c judge.Case, rulings [][]ruling, entriesOf func(question int) []int) error {
	part := judge.Case{Replicate: c.Replicate, Truth: c.Truth}
	var asked []int
	for i, q := range c.Questions {
		if q.Entries = entriesOf(i); len(q.Entries) > 0 {
			part.Questions, asked = append(part.Questions, q), append(asked, i)
		}
	}
	if asked == nil {
		return nil
	}
	answers, err := j.Decide(ctx, part)
	if err != nil {
		return err
	}
	name := j.Name()
	for i, answer := range answers {
		list := &rulings[asked[i]]
		for _, pair := range answer.Matches {
			*list = append(*list, ruling{pair, schema.Match, name})
		}
		for _, pair := range answer.Undecided {
			*list = append(*list, ruling{pair, schema.Undecided, name})
		}
	}
	return nil
}

// reopen takes the undecided rulings out, and returns their entries.
func reopen(rulings *[]ruling) (entries []int) {
	*rulings = slices.DeleteFunc(*rulings, func(r ruling) bool {
		if r.verdict == schema.Undecided {
			entries = append(entries, r.Entry)
		}
		return r.verdict == schema.Undecided
	})
	slices.Sort(entries)
	return entries
}

func verdictsOf(c judge.Case, rulings [][]ruling) []schema.Verdict {
	measure := similarity.New(c.Truth)
	verdicts := make([]schema.Verdict, 0, len(rulings))
	for i, list := range rulings {
		if len(list) == 0 {
			continue
		}
		finding := c.Questions[i].Finding
		measure.Load(finding)
		slices.SortFunc(list, func(a, b ruling) int { return cmp.Compare(a.Entry, b.Entry) })
		for _, r := range list {
			verdicts = append(verdicts, schema.Verdict{
				Run: finding.Run, Replicate: int64(c.Replicate), Target: finding.Target, FindingID: finding.FindingID,
				TruthID: c.Truth[r.Entry].TruthID, Verdict: r.verdict, Similarity: measure.To(r.Entry), Judge: r.judge, Reason: r.Reason,
			})
		}
	}
	return verdicts
}
