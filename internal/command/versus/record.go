package versus

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/engine/stage"
	"assay/internal/model"
	"assay/internal/render/markup"
	"assay/internal/sys/userfile"
	"assay/schema"
)

// Record runs the agent on each target, and replaces a target's cassettes once its recording is whole.
func (r *Run) Record(ctx context.Context, config model.Config) error {
	for _, target := range r.targets {
		if target.Kind == schema.TargetCommand && r.options.Commands[target.Target] == "" {
			return fmt.Errorf("%s is a command target: name its program with --target-command ID=CMD, or leave it out with --targets", target.Target)
		}
	}
	request, err := r.request("versus-record")
	if err != nil {
		return err
	}
	r.session.Note("recording %s with %v: %s to the agent for each", markup.Plural(len(r.targets), "target"), config,
		markup.Plural(r.options.MaxIterations, "request"))
	if r.session.Flags.DryRun {
		_, err := r.session.Plan(ctx, request, r.output())
		return err
	}
	// A recording is paid for, so find out first whether it can be kept.
	for _, target := range r.targets {
		if err := userfile.Check(r.bench.path("cassettes/" + target.Target + ".json")); err != nil {
			return err
		}
	}

	failures := make([]error, len(r.targets))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(cap(config.Limit))
	for i, target := range r.targets {
		group.Go(func() error {
			if failures[i] = r.recordOne(groupCtx, request, target.Target); model.IsFatal(failures[i]) {
				return failures[i]
			}
			return nil
		})
	}
	fatal := group.Wait()
	var failed []string
	for i, failure := range failures {
		if failure != nil {
			failed = append(failed, r.targets[i].Target)
			failures[i] = fmt.Errorf("%s: %w", r.targets[i].Target, failure)
		}
	}
	if failed == nil {
		return nil
	}
	r.session.Note("not recorded, and any old cassettes are as they were: --targets %s", publish.ShellWord(strings.Join(failed, ",")))
	if err := errors.Join(fatal, ctx.Err()); err != nil {
		return err
	}
	return errors.Join(failures...)
}

func (r *Run) recordOne(ctx context.Context, request graph.Request, target string) error {
	request.Params = maps.Clone(request.Params)
	request.Params["record"] = stage.Params{
		"target":         target,
		"max_iterations": strconv.Itoa(r.options.MaxIterations),
		"target_model":   r.options.TargetModel,
		"commands":       r.commands,
	}
	result, err := r.session.Runner.Run(ctx, request)
	if err != nil {
		return err
	}
	for _, file := range result.Files("record") {
		data, err := file.Bytes()
		if err != nil {
			return err
		}
		if err := userfile.Write(r.bench.path(file.Name), data); err != nil {
			return err
		}
		r.session.Note("recorded %s", r.bench.path(file.Name))
	}
	return nil
}
