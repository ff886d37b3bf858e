package graph

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"

	"assay/internal/engine/artifact"
	"assay/internal/engine/cache"
	"assay/internal/engine/stage"
	"assay/internal/sys/fault"
)

// Runner runs requests, any number at once. It does each computation once in its lifetime,
// so requests share their common steps.
type Runner struct {
	cache  *cache.Cache
	stages []stage.Stage
	force  bool
	cpus   chan struct{}
	memo   artifact.Memo

	mu      sync.Mutex
	results map[cache.Key]func() ([]artifact.File, error)
	counts  Counts
}

// Counts says how many steps ran, and how many were answered from the cache.
type Counts struct {
	Ran    int `json:"ran"`
	Cached int `json:"cached"`
}

// NewRunner returns a runner that knows the given stages; of two with one name, the first.
// With force, it looks nothing up.
func NewRunner(store *cache.Cache, stages []stage.Stage, force bool) *Runner {
	return &Runner{
		cache: store, stages: stages, force: force,
		cpus:    make(chan struct{}, runtime.GOMAXPROCS(0)),
		results: map[cache.Key]func() ([]artifact.File, error){},
	}
}

// Stage finds a stage by name.
func (r *Runner) Stage(name string) (stage.Stage, bool) {
	for _, s := range r.stages {
		if s.Name == name {
			return s, true
		}
	}
	return stage.Stage{}, false
}

// Counts returns the totals over all requests so far.
func (r *Runner) Counts() Counts {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.counts
}

func (r *Runner) count(counter *int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	*counter++
}

// Run runs a request. A failed step stops only what needs it, and the error names each one.
// The result is nil only when the graph does not fit its stages.
func (r *Runner) Run(ctx context.Context, req Request) (*Result, error) {
	nodes, err := r.plan(req)
	if err != nil {
		return nil, err
	}
	var group sync.WaitGroup
	for _, n := range nodes {
		if n.step != nil {
			group.Go(func() {
				defer close(n.done)
				if n.err = r.settle(ctx, n, req.DryRun); n.err != nil {
					n.state = failed
				}
			})
		}
	}
	group.Wait()

	result := &Result{graph: req.Graph, nodes: nodes}
	if ctx.Err() != nil {
		return result, ctx.Err()
	}
	var errs []error
	for _, n := range nodes {
		if n.err == nil {
			continue
		}
		err := n.locate(n.err)
		if !slices.ContainsFunc(errs, func(seen error) bool { return absorbs(seen, err) || seen.Error() == err.Error() }) {
			errs = append(errs, err)
		}
	}
	return result, errors.Join(errs...)
}

// settle waits for what the node needs, and then finds or makes its files.
func (r *Runner) settle(ctx context.Context, n *node, dryRun bool) (err error) {
	for _, need := range n.needs {
		if need.step != nil {
			<-need.done
		}
		n.state = max(n.state, need.state)
	}
	if n.state != ready {
		return nil
	}
	if err := n.gather(); err != nil {
		return err
	}
	if n.volatile() && n.stage.Fingerprint != nil {
		n.fingerprint = n.stage.Fingerprint(n.params)
	}
	n.key = cache.KeyOf(n.recipe())
	switch {
	case dryRun:
		action, found := r.lookup(n)
		if n.files = r.files(ctx, n, action); !found {
			n.state = pending
		}
	case n.volatile():
		// It waits on a model or a program, and so takes no CPU's place.
		n.files, err = r.runVolatile(ctx, n)
	default:
		n.files, err = r.once(ctx, n)()
	}
	return err
}

func (n *node) volatile() bool { return n.stage.Volatile != nil && n.stage.Volatile(n.params) }

func (r *Runner) lookup(n *node) (cache.Action, bool) {
	if r.force || n.volatile() && n.fingerprint == "" {
		return cache.Action{}, false
	}
	return r.cache.Lookup(n.key)
}

func (r *Runner) once(ctx context.Context, n *node) func() ([]artifact.File, error) {
	key := n.key
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.results[key] == nil {
		r.results[key] = sync.OnceValues(func() ([]artifact.File, error) {
			if action, found := r.lookup(n); found {
				r.count(&r.counts.Cached)
				return r.files(ctx, n, action), nil
			}
			r.cpus <- struct{}{}
			defer func() { <-r.cpus }()
			action, err := r.build(ctx, n)
			return r.files(ctx, n, action), err
		})
	}
	return r.results[key]
}

// build runs a stage that is not volatile, and records the result.
func (r *Runner) build(ctx context.Context, n *node) (cache.Action, error) {
	r.count(&r.counts.Ran)
	outputs, err := r.execute(ctx, n)
	if err != nil {
		return cache.Action{}, err
	}
	action := cache.Action{Stage: n.stage.Name, Recipe: n.recipe(), Outputs: outputs}
	return action, r.cache.Record(action)
}

func (r *Runner) execute(ctx context.Context, n *node) ([]cache.Output, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	batch := r.cache.NewBatch()
	if err := n.stage.Execute(ctx, n.params, n.inputs, stage.Sink{Put: batch.Put, Repeatable: func() { n.repeatable.Store(true) }, Memo: &r.memo}); err != nil {
		return nil, err
	}
	return batch.Commit()
}

// runVolatile runs a stage whose result has no key, unless its job was repeatable. Running it
// again could cost money and give other bytes, so a lost blob is not rebuilt.
func (r *Runner) runVolatile(ctx context.Context, n *node) ([]artifact.File, error) {
	count := func(counter *int) {
		if !n.rehearsal {
			r.count(counter)
		}
	}
	if action, found := r.lookup(n); found {
		count(&r.counts.Cached)
		return r.files(ctx, n, action), nil
	}
	count(&r.counts.Ran)
	outputs, err := r.execute(ctx, n)
	if err == nil && n.fingerprint != "" && n.repeatable.Load() {
		err = r.cache.Record(cache.Action{Stage: n.stage.Name, Recipe: n.recipe(), Outputs: outputs})
	}
	if err != nil {
		return nil, err
	}
	return r.wrap(outputs, func() error { return errLost }), nil
}

var errLost = fault.Incomplete("a result was damaged or removed from the cache during the run; run again")

// files returns an action's outputs. Opening one whose blob is damaged or gone runs the stage again.
func (r *Runner) files(ctx context.Context, n *node, action cache.Action) []artifact.File {
	return r.wrap(action.Outputs, func() error {
		_, err := r.build(ctx, n)
		return err
	})
}

func (r *Runner) wrap(outputs []cache.Output, rebuild func() error) []artifact.File {
	const attempts = 3 // `cache gc` may remove a blob again before it is opened
	var rebuilding sync.Mutex
	files := make([]artifact.File, len(outputs))
	for i, out := range outputs {
		files[i] = artifact.File{Name: out.Name, Digest: out.Digest, Size: out.Size, Memo: &r.memo, Open: func() (artifact.Content, error) {
			content, err := r.cache.Open(out)
			if err == nil {
				return content, nil
			}
			rebuilding.Lock()
			defer rebuilding.Unlock()
			for attempt := 0; ; attempt++ {
				if content, err = r.cache.Open(out); err == nil {
					return content, nil
				}
				if attempt == attempts {
					return nil, errLost
				}
				if err := rebuild(); err != nil {
					return nil, err
				}
			}
		}}
	}
	return files
}
