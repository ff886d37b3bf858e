// Package llm is the judge that asks a language model.
//
// A process has one [Service]. It holds the verdict store and the requests in flight, so that a
// pair of texts is asked about once, whichever run or experiment it comes up in. Each job gets
// a [Judge] from it.
package llm

import (
	"errors"
	"sync"

	"assay/internal/model"
	"assay/internal/settings"
	"assay/internal/verdictstore"
	"assay/schema"
)

// Settings say how to ask. Beyond the defaults for a judge's identity, they never change an answer.
type Settings struct {
	Env     settings.Env
	Model   model.Config
	Store   string // the verdict store's folder; empty for the default
	Prices  *model.Prices
	Rejudge bool // ask again what is known

	// With AskNoModel, what is not known stays undecided.
	AskNoModel bool

	Open func(model.Config) (*model.Client, error)
}

// Watcher is told what a service spends, so that it can tell the user.
type Watcher interface {
	// Expect comes before the requests that it counts.
	Expect(Estimate)
	// Sending and Done come before and after each of them.
	Sending()
	Done()
}

// Service is safe for concurrent use.
type Service struct {
	settings func() (Settings, error)
	watcher  Watcher

	mu     sync.Mutex
	books  []*book
	places chan struct{} // one for each request that is not yet in the store
}

// NewService returns a service. It calls load when a model judge is first needed, so that wrong
// settings for a model do not stop the other judges.
func NewService(load func() (Settings, error), watcher Watcher) *Service {
	return &Service{settings: sync.OnceValues(load), watcher: watcher}
}

// Reach returns nil if the judge can be asked, and else what stands in the way.
func (s *Service) Reach(id schema.ModelJudge) error {
	settings, err := s.settings()
	if err == nil {
		_, err = settings.reach(id)
	}
	return err
}

// book returns the one book of a judge.
func (s *Service) book(id schema.ModelJudge) (*book, error) {
	settings, err := s.settings()
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, b := range s.books {
		if b.id == id {
			return b, nil
		}
	}
	if s.places == nil {
		s.places = make(chan struct{}, max(1, cap(settings.Model.Limit)))
	}
	dir, err := verdictstore.Dir(settings.Store)
	if err != nil {
		return nil, err
	}
	b := &book{
		id: id, strategy: strategies[id.Strategy], settings: settings,
		stored: map[subject]answers{}, surveyed: claims{}, asked: claims{},
	}
	if b.store, err = verdictstore.Open(dir, id); err != nil {
		return nil, err
	}
	config, err := settings.reach(id)
	b.unreachable = err
	b.client = sync.OnceValues(func() (*model.Client, error) { return settings.Open(config) })
	s.books = append(s.books, b)
	return b, nil
}

// Close closes the verdict store.
func (s *Service) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var err error
	for _, b := range s.books {
		err = errors.Join(err, b.store.Close())
	}
	return err
}
