package llm

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"assay/internal/model"
	"assay/internal/scoring/judge"
	"assay/internal/scoring/judge/store"
	"assay/internal/sys/digest"
	"assay/schema"
)

const (
	// A reply that is of no use is asked for again, up to this many times in all.
	tries = 3

	// A model that has given so many such replies and no other is not paid for more.
	maxUseless = 300
)

// Judge is a model judge at work for one job. It keeps the answers that the job used.
type Judge struct {
	service   *Service
	scheduler *scheduler
	earlier   *store.Table
	mayAsk    bool

	// OnlyNew leaves out of Answers those that Recall was given.
	OnlyNew bool

	mu        sync.Mutex
	used      store.Table
	servings  []store.Serving // distinct
	lacked    bool            // some pair had no answer at hand
	placeless bool            // some answer was given without the CWEs or places that its pair has
	replies   int64
	usage     model.Usage
}

// Judge returns a judge that knows what the verdict store holds.
// Unless it may ask, all else stays undecided.
func (s *Service) Judge(id schema.ModelJudge, mayAsk bool) (*Judge, error) {
	scheduler, err := s.scheduler(id)
	if err != nil {
		return nil, err
	}
	return &Judge{service: s, scheduler: scheduler, earlier: &store.Table{}, mayAsk: mayAsk}, scheduler.load()
}

// Name implements judge.Judge.
func (j *Judge) Name() string { return Name(j.scheduler.id) }

// awaited is a pair whose answer a task is to get.
type awaited struct {
	index int
	entry *entry
	task  *task
}

// Decide implements judge.Judge.
func (j *Judge) Decide(ctx context.Context, c judge.Case) ([]judge.Answer, error) {
	taken := j.scheduler.asked
	if !j.mayAsk {
		taken = claims{} // what it leaves open, another job may still ask
	}
	result, open := make([]judge.Answer, len(c.Questions)), make([][]awaited, len(c.Questions))
	var tasks []*task
	j.scheduler.walk(c, j.earlier, func(q int, f *finding, pairs []pair) {
		tasks = append(tasks, j.scheduler.claim(c.Replicate, f, pairs, taken)...)
		j.mu.Lock()
		defer j.mu.Unlock()
		for _, p := range pairs {
			if p.task != nil {
				open[q] = append(open[q], awaited{p.index, p.entry, p.task})
				j.lacked = true
			} else {
				j.use(&result[q], c.Replicate, f, p)
			}
		}
	})
	var running sync.WaitGroup
	defer running.Wait()
	for _, t := range tasks {
		j.start(ctx, t, &running)
	}
	for q := range open {
		if err := j.await(ctx, &result[q], open[q]); err != nil {
			return nil, err
		}
		slices.SortFunc(result[q].Matches, func(a, b judge.Pair) int { return a.Entry - b.Entry })
	}
	return result, nil
}

// await adds the answers of one question's tasks to its result.
func (j *Judge) await(ctx context.Context, result *judge.Answer, open []awaited) error {
	var t *task
	var answers map[digest.Digest]store.Answer
	for _, p := range open {
		if p.task != t {
			select {
			case <-p.task.done:
			case <-ctx.Done():
				return ctx.Err()
			}
			t, answers = p.task, p.task.answers()
			if t.fatal != nil {
				return t.fatal
			}
		}
		if answer, ok := answers[p.entry.key]; ok {
			j.mu.Lock()
			j.use(result, t.replicate, t.finding, pair{index: p.index, entry: p.entry, answer: answer})
			j.mu.Unlock()
		} else {
			result.Undecided = append(result.Undecided, judge.Pair{Entry: p.index, Reason: t.failure})
		}
	}
	return nil
}

// use adds a pair's answer to a result, and keeps it under the question that was really asked. The caller holds the lock.
func (j *Judge) use(result *judge.Answer, replicate int, f *finding, p pair) {
	if p.answer.IsMatch {
		result.Matches = append(result.Matches, judge.Pair{Entry: p.index, Reason: p.answer.Reason})
	}
	about, entry := store.Subject{Judge: j.scheduler.id, Replicate: int64(replicate), Finding: f.hex}, p.entry.hex
	if p.inherited {
		about.Judge, about.Finding, entry = j.scheduler.firstID, f.plain.hex, p.entry.plain.hex
		j.placeless = j.placeless || f.details != "" || p.entry.details != ""
	}
	if !slices.Contains(j.servings, p.answer.Serving) {
		j.servings = append(j.servings, p.answer.Serving)
	}
	if !j.OnlyNew || !p.own {
		j.used.Add(about, entry, p.answer)
	}
}

// start waits for a place and sends the task on its way. The place is kept until the answer is
// written, so a kill loses no more answers than there are places.
func (j *Judge) start(ctx context.Context, t *task, running *sync.WaitGroup) {
	why := j.scheduler.unreachable
	if !j.mayAsk {
		why = errors.New("this command asks no model: run `assay evaluate`")
	}
	if why == nil && !j.scheduler.understood.Load() && j.scheduler.useless.Load() >= maxUseless {
		why = errors.New("none of the model's replies so far was of use")
	}
	if why != nil {
		t.failure = "not asked, because " + why.Error()
		close(t.done)
		return
	}
	if t.fatal = cmp.Or(j.scheduler.stopped(), ctx.Err()); t.fatal != nil {
		close(t.done)
		return
	}
	j.service.places.enter(ctx)
	running.Go(func() {
		j.service.watcher.Sending()
		err := j.ask(ctx, t, 0, len(t.entries))
		j.service.places.leave()
		if t.replies != nil {
			err = cmp.Or(err, j.scheduler.store.Sync())
		}
		t.fatal = err
		if err != nil && ctx.Err() == nil {
			j.scheduler.fatal.Store(&err)
		}
		j.service.watcher.Done(t.failure)
		close(t.done)
	})
}

// ask gets the answers for t.entries[from:to]. Its error stops the run; lesser failures go into t.
func (j *Judge) ask(ctx context.Context, t *task, from, to int) error {
	s := j.scheduler
	client, err := s.client()
	if err != nil {
		return err
	}
	req := s.strategy.request(t.finding, t.entries[from:to])
	req.Temperature = &s.id.Temperature
	var failure error
	for try := range tries {
		if err := s.store.Prepare(); err != nil {
			return err
		}
		if try == 1 {
			req.Messages[0].Text += "\n\n" + s.strategy.reminder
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
		failure = err
		if err != nil {
			break // the client has retried already
		}
		j.count(reply.Usage)
		var matches []store.Match
		if matches, failure = s.strategy.read(reply, to-from); failure == nil {
			s.understood.Store(true)
			serving := store.Serving{Model: reply.ServedBy, TemperatureRefused: reply.TemperatureRefused}
			return s.record(t, taskReply{t.entries[from:to], matches, serving})
		}
		s.useless.Add(1)
	}
	t.failure = failure.Error()
	return nil //nolint:nilerr // the pairs are undecided, and the run goes on
}
