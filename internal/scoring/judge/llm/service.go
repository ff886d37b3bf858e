// Package llm is the judge that asks a language model.
//
// A process has one [Service]. It holds the verdict store and the requests in flight, so that a
// pair of texts is asked about once, whichever run or experiment it comes up in. Each job gets
// a [Judge] from it.
package llm

import (
	"errors"
	"sync"
	"sync/atomic"

	"assay/internal/engine/stage"
	"assay/internal/model"
	"assay/internal/sys/settings"
)

// Kind is what --judge calls this judge.
const Kind = "llm"

// Settings say how to ask. Beyond the defaults for a judge's identity, they never change an answer.
type Settings struct {
	Env     settings.Env
	Model   model.Config
	Store   string // the verdict store's folder; empty for the default
	Prices  *model.Prices
	Rejudge bool // ask again what is known

	Open func(model.Config) (*model.Client, error)
}

// Watcher is told what a service spends, so that it can tell the user.
type Watcher interface {
	// Expect comes before the requests that it counts.
	Expect(Estimate)
	// Sending and Done come before and after each of them. A failure says why it left pairs undecided.
	Sending()
	Done(failure string)
	Warn(text string)
}

// Service is safe for concurrent use.
type Service struct {
	settings func() (Settings, error)
	watcher  Watcher

	phase  atomic.Int32
	places queue // one for each request that is not yet in the store

	mu         sync.Mutex
	schedulers []*scheduler
}

// NewService returns a service. It calls load when a model judge is first needed, so that wrong
// settings for a model do not stop the other judges.
func NewService(load func() (Settings, error), watcher Watcher) *Service {
	return &Service{settings: sync.OnceValues(load), watcher: watcher}
}

// Configured reports whether the settings name a model that can be asked.
func (s *Service) Configured() (bool, error) {
	settings, err := s.settings()
	return err == nil && settings.Model.Ready() == nil, err
}

// Unset reports whether the settings say nothing of which model to ask.
func (s *Service) Unset() bool {
	settings, err := s.settings()
	return err == nil && settings.Model.Unset()
}

// Rejudging reports whether known answers are to be asked for again.
func (s *Service) Rejudging() bool {
	settings, err := s.settings()
	return err == nil && settings.Rejudge
}

// Fingerprint stands for the judge that params name and for its stored answers, without reading
// them. It is empty if they are not to be relied on. Any error comes again when the judge is needed.
func (s *Service) Fingerprint(params stage.Params) string {
	id, err := s.Identify(params)
	if err != nil || s.Rejudging() {
		return ""
	}
	scheduler, err := s.scheduler(id)
	if err != nil {
		return ""
	}
	fingerprint, err := scheduler.fingerprint()
	if err != nil {
		return ""
	}
	return fingerprint
}

// Used reports whether any job has had a model judge.
func (s *Service) Used() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.schedulers != nil
}

// Close closes the verdict store.
func (s *Service) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var err error
	for _, scheduler := range s.schedulers {
		err = errors.Join(err, scheduler.store.Close())
	}
	return err
}
