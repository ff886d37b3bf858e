// Package collect reads what a tool left in one run: findings and costs.
package collect

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"assay/internal/engine/artifact"
	"assay/internal/engine/stage"
	"assay/internal/formats/adapter"
	"assay/internal/formats/dataset"
	"assay/internal/formats/findings"
	"assay/internal/input"
	"assay/internal/scoring/adapterfile"
	"assay/internal/sys/fault"
	"assay/schema"
)

// Stage reads a run's folder, whose files are named TARGET/FILE.
var Stage = stage.Stage{
	Name:    "collect",
	Version: 4 + findings.Version,
	Summary: "Read a run's findings and costs",
	Params: []stage.Param{
		{Name: "run", Type: stage.String, Default: schema.OnlyRun, Help: "the run's name"},
		{Name: "skip_bad", Type: stage.Bool, Default: "false", Help: "pass over broken records, and count them"},
		{Name: "per_location", Type: stage.Bool, Default: "false", Help: "make a finding of each location, as the rules judge needs"},
		{Name: "flags", Type: stage.Bool, Default: "false", Help: "read no reports, and make a finding of each target that was solved"},
	},
	Inputs: []stage.Port{stage.Files("files"), stage.Table(schema.TargetKeys)},
	Outputs: []stage.Port{
		stage.Table(schema.Findings), stage.Table(schema.Locations), stage.Table(schema.Attempts),
		stage.Table(schema.Costs), stage.Table(schema.Problems),
	},
	Run: run,
}

// folder holds a target's files by name.
type folder map[string]artifact.File

func (f folder) open(name string) (io.ReadCloser, error) {
	if file, ok := f[name]; ok {
		return file.Open()
	}
	return nil, fs.ErrNotExist
}

func run(ctx context.Context, job *stage.Job) error {
	targets := stage.Read(job, schema.TargetKeys)
	if err := job.Err(); err != nil {
		return err
	}
	findingsAdapter, files, errFindings := adapterfile.Take(adapter.Findings, job.Artifacts("files"))
	costAdapter, files, errCosts := adapterfile.Take(adapter.Costs, files)
	if err := errors.Join(errFindings, errCosts); err != nil {
		return err
	}
	folders := foldersOf(job, files, targets)
	var all []reported
	var attempts []schema.Attempt
	var costs []schema.Cost
	for _, target := range targets {
		attempt := schema.Attempt{Run: job.Params["run"], Subset: target.Subset, Target: target.Target}
		cost, err := readCost(ctx, job, costAdapter, folders[target.Target], &attempt)
		if err != nil {
			return err
		}
		if job.Params.Bool("flags") {
			all = append(all, captured(job, &attempt, cost)...)
			attempts, costs = append(attempts, attempt), append(costs, cost)
			continue
		}
		findings, err := readFindings(ctx, job, findingsAdapter, folders[target.Target], &attempt)
		if broken, ok := errors.AsType[*fault.Input](err); ok && dataset.Failure(cost.ExitStatus) != "" {
			job.Warn(broken.File, broken.Line, "what the failed attempt left cannot be read: %s", broken.Cause)
		} else if err != nil {
			return err
		}
		settle(job, &attempt, cost.ExitStatus)
		all, attempts, costs = append(all, findings...), append(attempts, attempt), append(costs, cost)
	}
	keepUniqueUUIDs(all)
	writeFindings(job, all)
	stage.Write(job, schema.Attempts, attempts)
	stage.Write(job, schema.Costs, costs)
	return nil
}

func foldersOf(job *stage.Job, files []artifact.File, targets []schema.TargetKey) map[string]folder {
	folders := map[string]folder{}
	var ids []string
	for _, target := range targets {
		folders[target.Target], ids = folder{}, append(ids, target.Target)
	}
	warned, nearest := map[string]bool{}, dataset.NearestAmong(ids)
	for _, file := range files {
		dir := path.Dir(file.Name)
		for folders[dir] == nil && dir != path.Dir(dir) {
			dir = path.Dir(dir)
		}
		if folders[dir] != nil {
			folders[dir][file.Name] = file
		} else if top, _, nested := strings.Cut(file.Name, "/"); nested && folders[top] == nil && !warned[top] {
			warned[top] = true
			job.Report(dataset.UnknownFolder(top, nearest))
		}
	}
	return folders
}

func readFindings(ctx context.Context, job *stage.Job, program *adapter.Adapter, files folder, attempt *schema.Attempt) ([]reported, error) {
	reader := findings.Reader{Adapter: program, Open: files.open, Warn: job.Report}
	reports, err := reader.Pick(findings.Listed(attempt.Target, slices.Sorted(maps.Keys(files))))
	if err != nil {
		return nil, err
	}
	var all []findings.Finding
	failed := false
	for _, name := range reports {
		part, err := artifact.Parse(files[name], func(name string, r io.Reader) (part []findings.Finding, _ error) {
			for finding, err := range reader.Read(ctx, name, r) {
				switch {
				case ctx.Err() != nil:
					return nil, ctx.Err()
				case findings.ScanFailed(err):
					failure, _ := errors.AsType[*fault.Input](err)
					job.Report(failure)
					failed = true
				case err != nil:
					if err := skip(job, attempt, err, input.Skippable(err)); err != nil {
						return nil, err
					}
				case job.Params.Bool("per_location"):
					part = append(part, finding.PerLocation()...)
				default:
					part = append(part, finding)
				}
			}
			return part, nil
		})
		if err != nil {
			return nil, err
		}
		all = append(all, part...)
	}

	var unmatchable int64
	for _, f := range all {
		if len(f.CWEs) == 0 || len(f.Locations) == 0 {
			unmatchable++
		}
	}
	switch attempt.Findings, attempt.Unmatchable = int64(len(all)), &unmatchable; {
	case reports == nil:
		attempt.Status = schema.StatusMissing
	case all == nil && failed:
		attempt.Status = schema.StatusFailed
	case all == nil:
		attempt.Status = schema.StatusEmpty
	default:
		attempt.Status = schema.StatusOK
		warnOfUnread(job, reports[0], all)
	}
	return identify(all, attempt), nil
}

// skip counts a broken record if the user allowed that, and otherwise returns its error.
func skip(job *stage.Job, attempt *schema.Attempt, err error, skippable bool) error {
	place, ok := errors.AsType[*fault.Input](err)
	switch {
	case !ok || !skippable:
		return err
	case !job.Params.Bool("skip_bad"):
		return fault.At(place.File, place.Line, "%s (--skip-bad goes on without it)", place.Cause)
	}
	attempt.Skipped++
	job.Warn(place.File, place.Line, "skipped: %s", place.Cause)
	return nil
}
