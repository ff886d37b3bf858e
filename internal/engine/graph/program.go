package graph

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/artifact"
	"assay/internal/engine/publish"
	"assay/internal/engine/stage"
	"assay/internal/engine/table"
	"assay/internal/sys/atomicfile"
	"assay/internal/sys/program"
)

// executable is a step that is the user's own program, which takes --in, --param and --out.
type executable struct {
	step *Step
	path string
	home string // the graph's folder
	deps *node  // the files that its result depends on; nil if it does not say
}

// findExecutable takes a name with a slash from the graph's folder, and looks any other up on PATH.
func findExecutable(g *Graph, step *Step) (*executable, error) {
	e := &executable{step: step, home: filepath.Dir(g.File)}
	name, patterns := step.Stage, step.Deps
	if strings.ContainsAny(name, `/\`) && !filepath.IsAbs(name) {
		name, patterns = e.home+string(filepath.Separator)+name, append(slices.Clip(patterns), name)
	}
	found, err := exec.LookPath(name)
	if err != nil {
		return nil, fmt.Errorf("%q is neither a stage (`assay stage` lists them) nor an executable", step.Stage)
	}
	if e.path, err = filepath.Abs(found); err != nil || step.Deps == nil {
		return e, err
	}
	e.deps = &node{name: step.Name + ".deps"}
	e.deps.files, err = readDeps(e.home, patterns)
	return e, err
}

// stageFor returns the program as a stage. It is told its partition in parameters that come before the step's own.
func (e *executable) stageFor(p Partition) stage.Stage {
	s := stage.Stage{Name: e.step.Stage, Outputs: []stage.Port{stage.Files("files")}, Volatile: stage.Always}
	if e.deps != nil {
		s.Volatile = nil
	}
	for _, port := range slices.Sorted(maps.Keys(e.step.In)) {
		s.Inputs = append(s.Inputs, stage.Files(port))
	}
	var params []string
	if p.Experiment != "" {
		params = append(params, "experiment")
	}
	if p.Run != "" {
		params = append(params, "run")
	}
	for _, name := range slices.Sorted(maps.Keys(e.step.Params)) {
		if !slices.Contains(params, name) {
			params = append(params, name)
		}
	}
	for _, name := range params {
		s.Params = append(s.Params, stage.Param{Name: name, Type: stage.String})
	}
	s.Run = func(ctx context.Context, job *stage.Job) error { return e.run(ctx, job, s, p) }
	return s
}

// recipe lists what decides the program's result, besides its parameters and inputs.
func (e *executable) recipe() (lines []string) {
	for _, arg := range e.step.Args {
		lines = append(lines, "arg "+strconv.Quote(arg))
	}
	if e.deps != nil {
		for _, file := range e.deps.files {
			lines = append(lines, fmt.Sprintf("dep %s %q", file.Digest, file.Name))
		}
	}
	return lines
}

// programs bounds how many run at once: most of them need a CPU, even the volatile ones.
var programs = make(chan struct{}, runtime.GOMAXPROCS(0))

func (e *executable) run(ctx context.Context, job *stage.Job, s stage.Stage, p Partition) error {
	work, err := os.MkdirTemp("", "assay-step-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()
	if work, err = filepath.Abs(work); err != nil {
		return err
	}
	inputs, err := handOver(job, s.Inputs, filepath.Join(work, "in"), p.Experiment)
	if err != nil {
		return err
	}
	args := slices.Concat(e.step.Args, inputs)
	for _, param := range s.Params {
		args = append(args, "--param", param.Name+"="+job.Params[param.Name])
	}
	out := filepath.Join(work, "out")
	if err := os.Mkdir(out, 0o777); err != nil {
		return err
	}

	const shownLines = 15
	var output program.Tail
	cmd := program.InGroup(ctx, e.path, append(args, "--out", out)...)
	cmd.Stdout, cmd.Stderr = &output, &output
	if !e.step.Plain {
		cmd.Dir = e.home
	}
	programs <- struct{}{}
	err = program.RunGroup(cmd)
	<-programs
	if err != nil {
		return &programError{step: e.step.Name, partition: p, cause: fmt.Sprintf("%v\n%s", err, output.Lines(shownLines))}
	}
	if err := e.checkDeps(); err != nil {
		return err
	}
	// A stage binary leaves the files of an output folder, which are not its result.
	files, err := artifact.FromDir(out, func(name string) bool { return !publish.Reserved(name) })
	for _, file := range files {
		job.Create(file.Name, file.CopyTo)
	}
	return err
}

// handOver copies a job's inputs into dir and returns the arguments that name them. Tables get their
// experiment, which stages leave out so that a renamed experiment reruns nothing.
func handOver(job *stage.Job, ports []stage.Port, dir, experiment string) (args []string, err error) {
	for i, port := range ports {
		for j, in := range job.Files(port.Name) {
			write := in.CopyTo
			if name := in.Experiment + experiment; name != "" && path.Ext(in.Name) == table.Ext {
				write = func(w io.Writer) error { return table.CopyFilled(w, in.File, "experiment", name) }
			}
			file := filepath.Join(dir, strconv.Itoa(i), strconv.Itoa(j), filepath.FromSlash(in.Name))
			if err := atomicfile.Stream(file, write); err != nil {
				return nil, err
			}
			args = append(args, "--in", port.Name+"="+file)
		}
	}
	return args, nil
}

// programError is a program's failure in one partition, and names the others in which it failed.
type programError struct {
	step      string
	partition Partition
	cause     string
	others    []string
}

func (e *programError) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("step %s failed: %s", &node{name: e.step, partition: e.partition}, e.cause))
	const named = 5
	if len(e.others) > 0 {
		text += "\nIt also failed for " + strings.Join(e.others[:min(named, len(e.others))], ", ")
	}
	if len(e.others) > named {
		text += fmt.Sprintf(" and %d more", len(e.others)-named)
	}
	return text
}

// absorbs makes err a part of first, if both are failures of one program.
func absorbs(first, err error) bool {
	a, _ := errors.AsType[*programError](first)
	b, _ := errors.AsType[*programError](err)
	if a == nil || b == nil || a.step != b.step {
		return false
	}
	a.others = append(a.others, b.partition.String())
	return true
}
