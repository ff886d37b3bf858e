package llm

import (
	"sync"
	"sync/atomic"

	"assay/internal/model"
	"assay/internal/scoring/judge"
	"assay/internal/scoring/judge/store"
	"assay/internal/sys/digest"
	"assay/schema"
)

// book is what a process knows of one judge's answers, and what it has asked for.
type book struct {
	id          schema.ModelJudge
	strategy    strategy
	settings    Settings
	store       *store.Store
	client      func() (*model.Client, error)
	unreachable error                 // why the model cannot be asked
	fatality    atomic.Pointer[error] // why asking has become pointless

	understood atomic.Bool  // some reply was of use
	useless    atomic.Int64 // replies

	mu       sync.Mutex
	stored   map[subject]answers
	recalled map[digest.Digest]func() (map[subject]answers, error)
	asked    claims
	surveyed claims
	expected Estimate // surveyed, and not yet announced
}

// subject is a finding's text in one replicate.
type subject struct {
	replicate int
	finding   digest.Digest
}

// answers holds a subject's answers by the entry's text.
type answers = map[digest.Digest]store.Answer

// claims says which task asks about a pair.
type claims map[subject]map[digest.Digest]*task

// task is one request: a finding and some entries.
type task struct {
	subject
	finding  *schema.Finding
	entries  []*schema.TruthEntry
	digests  []digest.Digest
	revision int64

	// These may be read once done is closed.
	done     chan struct{}
	answers  answers
	failure  string // why the entries that have no answer lack it
	fatality error
}

// pair is where a pair's answer is, or will be.
type pair struct {
	digest digest.Digest
	known  store.Answer
	task   *task // nil when the answer is known
}

// plan finds the answer to each pair of a case, or the task that will get it. It returns the
// pairs by question, and the tasks that it added to taken, which the caller must see to.
func (b *book) plan(c judge.Case, earlier map[subject]answers, taken claims) (pairs [][]pair, added []*task) {
	digests := make([]digest.Digest, len(c.Truth))
	for i := range c.Truth {
		digests[i] = judge.EntryText(&c.Truth[i])
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, q := range c.Questions {
		wanted := task{subject: subject{c.Replicate, judge.FindingText(q.Finding)}, finding: q.Finding}
		own, stored := earlier[wanted.subject], b.lookup(wanted.subject)
		if taken[wanted.subject] == nil {
			taken[wanted.subject] = map[digest.Digest]*task{}
		}
		tasks := taken[wanted.subject]

		row := make([]pair, len(q.Entries))
		for i, entry := range q.Entries {
			text := digests[entry]
			answer, known := latest(own, stored, text)
			if row[i] = (pair{digest: text, known: answer}); known && !b.settings.Rejudge {
				continue
			}
			if row[i].task = &wanted; tasks[text] == nil {
				tasks[text] = &wanted
				wanted.entries, wanted.digests = append(wanted.entries, &c.Truth[entry]), append(wanted.digests, text)
			}
			if known {
				wanted.revision = max(wanted.revision, answer.Revision+1)
			}
		}
		for _, t := range b.split(wanted) {
			added = append(added, t)
			for _, text := range t.digests {
				tasks[text] = t
			}
		}
		for i := range row {
			if row[i].task != nil {
				row[i].task = tasks[row[i].digest]
			}
		}
		pairs = append(pairs, row)
	}
	return pairs, added
}

func (b *book) stopped() error {
	if err := b.fatality.Load(); err != nil {
		return *err
	}
	return nil
}

func (b *book) lookup(s subject) answers {
	if b.stored[s] == nil {
		b.stored[s] = b.store.Lookup(s.finding, s.replicate)
	}
	return b.stored[s]
}

// latest prefers an experiment's own answer, so that its result is the same on every machine,
// unless the pair was judged again since.
func latest(own, stored answers, entry digest.Digest) (store.Answer, bool) {
	mine, haveMine := own[entry]
	other, haveOther := stored[entry]
	if haveMine && mine.Revision >= other.Revision {
		return mine, true
	}
	return other, haveOther
}

// split deals all that is wanted of a finding into requests.
func (b *book) split(wanted task) []*task {
	var tasks []*task
	for len(wanted.entries) > 0 {
		n := b.strategy.fit(wanted.entries)
		t := wanted
		t.entries, t.digests, t.done = wanted.entries[:n], wanted.digests[:n], make(chan struct{})
		tasks = append(tasks, &t)
		wanted.entries, wanted.digests = wanted.entries[n:], wanted.digests[n:]
	}
	return tasks
}
