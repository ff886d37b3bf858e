package llm

import (
	"cmp"
	"fmt"
	"sync"

	"assay/internal/render/markup"
	"assay/internal/scoring/judge"
	"assay/internal/scoring/judge/store"
	"assay/internal/sys/digest"
	"assay/schema"
)

// history finds what a judge has answered before.
//
// No upgrade makes a user pay twice. So where a pair has no answer to the current prompt, one to
// the first prompt stands in, until --rejudge.
type history struct {
	id, firstID  schema.ModelJudge // equal under the first prompt
	store, first *store.Store
	load         func() error // reads the stores, which a cached result has no need of
}

func openHistory(configured string, id schema.ModelJudge, watcher Watcher) (*history, error) {
	dir, err := store.Dir(configured)
	if err != nil {
		return nil, err
	}
	h := &history{id: id, firstID: id}
	if h.store, err = store.Open(dir, id); err != nil {
		return nil, err
	}
	stores := []*store.Store{h.store}
	h.first = h.store
	if id.PromptVersion == PromptVersion {
		h.firstID.PromptVersion = firstPrompt
		if h.first, err = store.Open(dir, h.firstID); err != nil {
			return nil, err
		}
		stores = append(stores, h.first)
	}
	h.load = sync.OnceValue(func() error {
		for _, s := range stores {
			damaged, err := s.Load()
			if err != nil {
				return err
			}
			if damaged != nil {
				watcher.Warn(fmt.Sprintf("%s: the verdict store has %s, whose answers do not count and are asked for again where needed",
					damaged[0], markup.Plural(len(damaged), "damaged line")))
			}
		}
		return nil
	})
	return h, nil
}

func (h *history) fingerprint() (string, error) {
	own, err := h.store.Fingerprint()
	first, firstErr := h.first.Fingerprint()
	return digest.OfStrings(own.String(), first.String()).String(), cmp.Or(err, firstErr)
}

// pair is what is known of a finding and an entry.
type pair struct {
	index     int // into the case's truth
	entry     *entry
	answer    store.Answer
	known     bool
	own       bool  // the experiment's table holds the answer
	inherited bool  // the answer is to the first prompt, and the judge has a later one
	due       int64 // the revision that the last --rejudge set out to reach
	task      *task // the request that will answer it, if one is to
}

// revision counts only the answers to the judge's own prompt.
func (p *pair) revision() int64 {
	if p.inherited {
		return 0
	}
	return p.answer.Revision
}

// outdated reports whether a --rejudge was stopped before it came to the pair.
func (p *pair) outdated() bool { return p.known && p.revision() < p.due }

func (p *pair) nextRevision() int64 {
	if p.known {
		return max(p.due, p.revision()+1)
	}
	return p.due
}

// walk visits each question of a case with its pairs, which last until the next visit. own is the experiment's own answers.
func (h *history) walk(c judge.Case, own *store.Table, visit func(question int, f *finding, pairs []pair)) {
	entries := make([]*entry, len(c.Truth))
	for i := range c.Truth {
		entries[i] = showEntry(&c.Truth[i], h.id.PromptVersion)
	}
	var pairs []pair
	for i, q := range c.Questions {
		f := showFinding(q, h.id.PromptVersion)
		answers, due := lookup(own, h.store, h.id, c.Replicate, f.name)
		first := sync.OnceValue(func() sources {
			answers, _ := lookup(own, h.first, h.firstID, c.Replicate, f.plain)
			return answers
		})
		pairs = pairs[:0]
		for _, index := range q.Entries {
			p := pair{index: index, entry: entries[index], due: due[entries[index].key]}
			p.answer, p.known, p.own = answers.latest(p.entry.name)
			if !p.known && h.first != h.store {
				p.answer, p.known, p.own = first().latest(p.entry.plain)
				p.inherited = p.known
			}
			pairs = append(pairs, p)
		}
		visit(i, f, pairs)
	}
}

// sources holds a finding's answers by entry, from an experiment's table and from the store.
type sources struct {
	own    map[string]store.Answer
	stored map[digest.Digest]store.Answer
}

func lookup(own *store.Table, from *store.Store, id schema.ModelJudge, replicate int, finding name) (sources, map[digest.Digest]int64) {
	stored, due := from.Lookup(finding.key, replicate)
	return sources{own.Lookup(store.Subject{Judge: id, Replicate: int64(replicate), Finding: finding.hex}), stored}, due
}

// latest prefers an experiment's own answer, so that its result is the same on every machine,
// unless the pair was judged again since.
func (s sources) latest(entry name) (answer store.Answer, known, own bool) {
	mine, haveMine := s.own[entry.hex]
	other, haveOther := s.stored[entry.key]
	if haveMine && mine.Revision >= other.Revision {
		return mine, true, true
	}
	return other, haveOther, false
}
