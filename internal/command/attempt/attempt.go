// Package attempt runs a tool on a dataset's targets, into the layout that evaluate reads.
//
// The tool works in a hidden folder, which is renamed into place when it has ended. So a target's
// folder that exists is a finished attempt, and what a killed one left is never scored.
package attempt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"assay/internal/cli"
	"assay/internal/command/evaluate"
	"assay/internal/formats/dataset"
	"assay/internal/render/markup"
	"assay/internal/sys/fault"
	"assay/internal/sys/progress"
)

// Options say what to run, and how often.
type Options struct {
	Experiment  string
	Command     []string
	Runs, Jobs  int
	OnlyRun     int // 0 for all
	Targets     []string
	Timeout     time.Duration // 0 for none
	RetryFailed bool
}

// Status is how an attempt ended, as its metrics.json says.
type Status string

// The statuses. An attempt that has not run has none.
const (
	Success Status = "success"
	Failed  Status = "failed"
	Timeout Status = "timeout"
)

// Attempt is one run of the tool on one target.
type Attempt struct {
	Run    string `json:"run"`
	Target string `json:"target"`
	Status Status `json:"status,omitempty"`
	Due    bool   `json:"due"` // this command runs it
	Cause  string `json:"cause,omitempty"`
	Folder string `json:"folder"`
	// UnreadCosts is where the tool's cost file was put, if it could not be read.
	UnreadCosts string `json:"unread_costs,omitempty"`
	subject     dataset.Target
}

const maxRuns = 10_000

func (o Options) check() error {
	switch {
	case o.Runs < 1 || o.Runs > maxRuns:
		return fmt.Errorf("--runs must be from 1 to %s, not %d", markup.Count(maxRuns), o.Runs)
	case o.OnlyRun < 0 || o.OnlyRun > maxRuns:
		return fmt.Errorf("--only-run must be from 1 to %s, not %d", markup.Count(maxRuns), o.OnlyRun)
	case o.Jobs < 1:
		return fmt.Errorf("--jobs must be at least 1, not %d", o.Jobs)
	case o.Timeout < 0:
		return errors.New("--timeout cannot be negative")
	}
	return nil
}

// Plan lists the attempts, and marks those that are due. It finds every mistake that it can before anything is paid for.
func Plan(d *evaluate.Dataset, o Options) ([]*Attempt, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	targets, err := chosenTargets(d, o)
	if err != nil {
		return nil, err
	}
	first, last := 1, o.Runs
	if o.OnlyRun > 0 {
		first, last = o.OnlyRun, o.OnlyRun
	}
	var attempts []*Attempt
	for k := first; k <= last; k++ {
		for _, target := range targets {
			a := &Attempt{Run: "run_" + strconv.Itoa(k), Target: target.ID, subject: target}
			a.Folder = filepath.Join(o.Experiment, a.Run, filepath.FromSlash(target.ID))
			if err := a.readStatus(o); err != nil {
				return nil, err
			}
			attempts = append(attempts, a)
		}
	}
	return attempts, nil
}

func chosenTargets(d *evaluate.Dataset, o Options) (targets []dataset.Target, _ error) {
	for _, id := range o.Targets {
		if !slices.Contains(d.TargetIDs, id) {
			return nil, fmt.Errorf("--targets: the dataset has no target %q; the nearest is %q", id, dataset.Nearest(id, d.TargetIDs))
		}
	}
	for _, subset := range d.Subsets {
		for _, target := range subset.Targets {
			if len(o.Targets) > 0 && !slices.Contains(o.Targets, target.ID) {
				continue
			}
			if !filepath.IsLocal(filepath.FromSlash(target.ID)) {
				return nil, fault.At(d.File.Path, target.Line, "the target %q cannot be a folder's name", target.ID)
			}
			if _, err := os.Stat(filepath.Join(o.Experiment, target.ID)); err == nil {
				return nil, fault.At(o.Experiment, 0, "holds the target %s outside any run; move its targets into run_1 first", target.ID)
			}
			if _, err := fill(o.Command, target, "", ""); err != nil {
				return nil, err
			}
			targets = append(targets, target)
		}
	}
	return targets, nil
}

// readStatus finds out from its folder whether the attempt is finished.
func (a *Attempt) readStatus(o Options) error {
	entries, err := os.ReadDir(a.Folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fault.Path(a.Folder, err)
	}
	a.Status = ""
	if len(entries) > 0 {
		a.Status = recordedStatus(a.Folder)
	}
	a.Due = a.Status == "" || a.Status != Success && o.RetryFailed
	return nil
}

// Run makes the attempts that are due. The tool's failure is recorded, and is no error.
func Run(ctx context.Context, s *cli.Session, d *evaluate.Dataset, o Options, attempts []*Attempt) error {
	due := slices.DeleteFunc(slices.Clone(attempts), func(a *Attempt) bool { return !a.Due })
	if len(due) == 0 {
		return nil
	}
	if _, err := exec.LookPath(o.Command[0]); err != nil {
		return fmt.Errorf("cannot run %q: %w", o.Command[0], errors.Unwrap(err))
	}
	read, err := d.AttemptReader(ctx, s, o.Experiment)
	if err != nil {
		return err
	}
	if err := describeExperiment(ctx, s.App, o.Experiment); err != nil {
		return err
	}
	bar := &progress.Bar{Out: s.Stderr, Label: "attempts"}
	defer bar.Close()
	bar.Expect(int64(len(due)))
	bar.Show()
	// An error stops no attempt that is under way: it has been paid for.
	var group errgroup.Group
	group.SetLimit(o.Jobs)
	for _, a := range due {
		group.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			err := a.make(ctx, o, read)
			if err == nil {
				bar.Report(fmt.Sprintf("%s/%s: %s", a.Run, markup.Terminal(a.Target), a.Status))
			}
			return err
		})
	}
	return group.Wait()
}
