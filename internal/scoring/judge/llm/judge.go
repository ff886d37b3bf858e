package llm

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"assay/internal/model"
	"assay/internal/scoring/judge"
	"assay/internal/scoring/judge/store"
	"assay/schema"
)

const (
	// A reply that is of no use is asked for again, up to this many times in all.
	tries = 3

	// A model that has given so many such replies and no other is not paid for more.
	hopeless = 300
)

// Judge is a model judge at work for one job. It keeps the answers that the job used.
type Judge struct {
	service *Service
	book    *book
	earlier map[subject]answers
	mayAsk  bool

	mu      sync.Mutex
	used    map[subject]answers
	replies int64
	usage   model.Usage
}

// Judge returns a judge that knows what the verdict store holds.
// Unless it may ask, all else stays undecided.
func (s *Service) Judge(id schema.ModelJudge, mayAsk bool) (*Judge, error) {
	b, err := s.book(id)
	if err != nil {
		return nil, err
	}
	return &Judge{service: s, book: b, mayAsk: mayAsk, used: map[subject]answers{}}, nil
}

// Name implements judge.Judge.
func (j *Judge) Name() string { return Name(j.book.id) }

// Decide implements judge.Judge.
func (j *Judge) Decide(ctx context.Context, c judge.Case) ([]judge.Answer, error) {
	taken := j.book.asked
	if !j.mayAsk {
		taken = claims{} // what it leaves open, another job may still ask
	}
	pairs, tasks := j.book.plan(c, j.earlier, taken)
	var running sync.WaitGroup
	defer running.Wait()
	for _, t := range tasks {
		j.start(ctx, t, &running)
	}

	result := make([]judge.Answer, len(c.Questions))
	for i, q := range c.Questions {
		decided := answers{}
		for k, p := range pairs[i] {
			answer, failure, err := p.wait(ctx)
			switch {
			case err != nil:
				return nil, err
			case failure != "":
				result[i].Undecided = append(result[i].Undecided, judge.Pair{Entry: q.Entries[k], Reason: failure})
				continue
			case answer.IsMatch:
				result[i].Matches = append(result[i].Matches, judge.Pair{Entry: q.Entries[k], Reason: answer.Reason})
			}
			decided[p.digest] = answer
		}
		j.keep(subject{c.Replicate, judge.FindingText(q.Finding)}, decided)
	}
	return result, nil
}

func (p pair) wait(ctx context.Context) (answer store.Answer, failure string, err error) {
	if p.task == nil {
		return p.known, "", nil
	}
	select {
	case <-p.task.done:
	case <-ctx.Done():
		return answer, "", ctx.Err()
	}
	if answer, ok := p.task.answers[p.digest]; ok && p.task.fatality == nil {
		// The task may be another experiment's, which knew of fewer revisions.
		answer.Revision = max(answer.Revision, p.known.Revision)
		return answer, "", nil
	}
	return answer, p.task.failure, p.task.fatality
}

// start waits for a place and sends the task on its way. The place is kept until the answer is
// written, so a kill loses no more answers than there are places.
func (j *Judge) start(ctx context.Context, t *task, running *sync.WaitGroup) {
	why := j.book.unreachable
	if !j.mayAsk {
		why = errors.New("this command asks no model: run `assay evaluate`")
	}
	if why == nil && !j.book.understood.Load() && j.book.useless.Load() >= hopeless {
		why = errors.New("none of the model's replies so far was of use")
	}
	if why != nil {
		t.failure = "not asked, because " + why.Error()
		close(t.done)
		return
	}
	if t.fatality = cmp.Or(j.book.stopped(), ctx.Err()); t.fatality != nil {
		close(t.done)
		return
	}
	j.service.places.enter(ctx)
	running.Go(func() {
		j.service.watcher.Sending()
		t.answers = answers{}
		err := j.ask(ctx, t, 0, len(t.entries))
		j.service.places.leave()
		if len(t.answers) > 0 {
			err = cmp.Or(err, j.book.store.Sync())
		}
		if t.fatality = err; err != nil && ctx.Err() == nil {
			j.book.fatality.Store(&err)
		}
		j.service.watcher.Done(t.failure)
		close(t.done)
	})
}

// ask gets the answers for t.entries[from:to]. Its error stops the run; lesser failures go into t.
func (j *Judge) ask(ctx context.Context, t *task, from, to int) error {
	b := j.book
	client, err := b.client()
	if err != nil {
		return err
	}
	req := b.strategy.request(t.finding, t.entries[from:to])
	req.Temperature = &b.id.Temperature
	var failure error
	for try := range tries {
		if err := b.store.Prepare(); err != nil {
			return err
		}
		if try == 1 {
			req.Messages[0].Text += "\n\n" + b.strategy.reminder
		}
		reply, err := client.Complete(ctx, req)
		switch {
		case model.IsFatal(err), err != nil && ctx.Err() != nil:
			return err
		// Fewer entries help only while they, and not the finding, are most of the prompt.
		case errors.Is(err, model.ErrTooLong) && to-from > 1 && len(req.System) > len(req.Messages[0].Text)/4:
			middle := (from + to) / 2
			if err := j.ask(ctx, t, from, middle); err != nil {
				return err
			}
			return j.ask(ctx, t, middle, to)
		}
		if failure = err; err != nil {
			break // the client has retried already
		}
		j.count(reply.Usage)
		var matches []store.Match
		if matches, failure = b.strategy.read(reply, to-from); failure == nil {
			b.understood.Store(true)
			return b.record(t, store.Reply{Finding: t.subject.finding, Replicate: t.replicate, Revision: t.revision, Entries: t.digests[from:to], Matches: matches})
		}
		b.useless.Add(1)
	}
	t.failure = failure.Error()
	return nil //nolint:nilerr // the pairs are undecided, and the run goes on
}

func (b *book) record(t *task, reply store.Reply) error {
	if err := b.store.Add(reply); err != nil {
		return err
	}
	for i, answer := range reply.Answers() {
		t.answers[reply.Entries[i]] = answer
	}
	return nil
}
