package llm

import (
	"sync"
	"sync/atomic"

	"assay/internal/model"
	"assay/internal/scoring/judge/store"
	"assay/internal/sys/digest"
	"assay/schema"
)

// scheduler decides what to ask of one judge, for all the jobs of a process, so that no pair is asked about twice.
type scheduler struct {
	*history
	strategy    strategy
	settings    Settings
	client      func() (*model.Client, error)
	unreachable error                 // why the model cannot be asked
	fatal       atomic.Pointer[error] // why asking has become pointless

	understood atomic.Bool  // some reply was of use
	useless    atomic.Int64 // replies

	mu       sync.Mutex
	recalled map[digest.Digest]func() (*store.Table, error)
	asked    claims
	surveyed []surveyedCase // not yet counted
	counted  claims
	rejudge  rejudging
}

// rejudging is the state of --rejudge, which a survey sets.
type rejudging struct {
	resumes  bool          // an earlier one was stopped, and this goes on with it
	revision int64         // above that of every answer that it replaces
	due      []store.Reply // written with the first answer: one that gets none leaves the old answers in force
}

// subject is a finding's key in one replicate.
type subject struct {
	replicate int
	finding   digest.Digest
}

// claims lists the tasks that ask about each subject.
type claims map[subject][]*task

// task is one request: a finding and some entries.
type task struct {
	replicate int
	finding   *finding
	entries   []*entry
	revision  int64

	// These may be read once done is closed.
	done    chan struct{}
	replies []taskReply
	failure string // why the entries that have no answer lack it
	fatal   error
}

// taskReply answers some of a task's entries.
type taskReply struct {
	entries []*entry
	matches []store.Match
	serving store.Serving
}

func (t *task) stored(r taskReply) store.Reply {
	reply := store.Reply{Finding: t.finding.key, Replicate: t.replicate, Revision: t.revision, Matches: r.matches, Serving: r.serving}
	reply.Entries = make([]digest.Digest, len(r.entries))
	for i, e := range r.entries {
		reply.Entries[i] = e.key
	}
	return reply
}

// answers returns those of a task that is done, by the entry's key.
func (t *task) answers() map[digest.Digest]store.Answer {
	answers := make(map[digest.Digest]store.Answer, len(t.entries))
	for _, r := range t.replies {
		for i, answer := range t.stored(r).Answers() {
			answers[r.entries[i].key] = answer
		}
	}
	return answers
}

// wants reports whether a pair is to be asked about. The caller holds the lock.
func (s *scheduler) wants(p *pair) bool {
	return !p.known || p.outdated() || s.settings.Rejudge && (!s.rejudge.resumes || p.due == 0)
}

// claim sets the task of each pair that is to be asked about. It returns the tasks that it added
// to taken, which the caller must see to.
func (s *scheduler) claim(replicate int, f *finding, pairs []pair, taken claims) (added []*task) {
	s.mu.Lock()
	defer s.mu.Unlock()
	about := subject{replicate, f.key}
	wanted := task{replicate: replicate, finding: f, revision: s.rejudge.revision}
	var tasks map[digest.Digest]*task // by the entry's key; made only if something is wanted
	list := func(all []*task) {
		for _, t := range all {
			for _, e := range t.entries {
				tasks[e.key] = t
			}
		}
	}
	for i := range pairs {
		p := &pairs[i]
		if !s.wants(p) {
			continue
		}
		if tasks == nil {
			tasks = make(map[digest.Digest]*task, len(pairs))
			list(taken[about])
		}
		if tasks[p.entry.key] == nil {
			tasks[p.entry.key] = &wanted
			wanted.entries = append(wanted.entries, p.entry)
		}
		wanted.revision = max(wanted.revision, p.nextRevision())
	}
	if tasks == nil {
		return nil
	}
	added = s.split(wanted)
	list(added)
	taken[about] = append(taken[about], added...)
	for i := range pairs {
		if s.wants(&pairs[i]) {
			pairs[i].task = tasks[pairs[i].entry.key]
		}
	}
	return added
}

// split deals all that is wanted of a finding into requests.
func (s *scheduler) split(wanted task) []*task {
	var tasks []*task
	for len(wanted.entries) > 0 {
		n := s.strategy.fit(wanted.entries)
		t := wanted
		t.entries, t.done = wanted.entries[:n], make(chan struct{})
		tasks = append(tasks, &t)
		wanted.entries = wanted.entries[n:]
	}
	return tasks
}

// record writes a reply to the store, and gives it to its task.
func (s *scheduler) record(t *task, reply taskReply) error {
	s.mu.Lock()
	err := s.store.AddDue(s.rejudge.due)
	s.rejudge.due = nil
	s.mu.Unlock()
	if err == nil {
		err = s.store.Add(t.stored(reply))
	}
	if err == nil {
		t.replies = append(t.replies, reply)
	}
	return err
}

func (s *scheduler) stopped() error {
	if err := s.fatal.Load(); err != nil {
		return *err
	}
	return nil
}

// scheduler returns the one scheduler of a judge.
func (s *Service) scheduler(id schema.ModelJudge) (*scheduler, error) {
	settings, err := s.settings()
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, known := range s.schedulers {
		if known.id == id {
			return known, nil
		}
	}
	if s.schedulers == nil {
		s.places.free = max(1, cap(settings.Model.Limit))
	}
	history, err := openHistory(settings.Store, id, s.watcher)
	if err != nil {
		return nil, err
	}
	config, err := settings.reach(id)
	made := &scheduler{
		history: history, strategy: strategies[id.Strategy], settings: settings, unreachable: err,
		client: sync.OnceValues(func() (*model.Client, error) { return settings.Open(config) }),
		asked:  claims{}, counted: claims{}, recalled: map[digest.Digest]func() (*store.Table, error){},
	}
	s.schedulers = append(s.schedulers, made)
	return made, nil
}
