package graph

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"assay/internal/engine/artifact"
	"assay/internal/engine/publish"
	"assay/internal/engine/stage"
	"assay/internal/sys/atomicfile"
)

// program makes a stage of an executable that takes --in, --param and --out. A name with a
// slash is relative to the graph's file; any other is looked up on PATH.
func program(g *Graph, step *Step) (stage.Stage, error) {
	name := step.Stage
	if strings.ContainsAny(name, `/\`) && !filepath.IsAbs(name) {
		name = filepath.Dir(g.File) + string(filepath.Separator) + name
	}
	executable, err := exec.LookPath(name)
	if err != nil {
		return stage.Stage{}, fmt.Errorf("%q is neither a stage (`assay stage` lists them) nor an executable", step.Stage)
	}
	s := stage.Stage{Name: step.Stage, Outputs: []stage.Port{stage.Files("files")}, Volatile: stage.Always}
	for _, port := range slices.Sorted(maps.Keys(step.In)) {
		s.Inputs = append(s.Inputs, stage.Files(port))
	}
	for _, param := range slices.Sorted(maps.Keys(step.Params)) {
		s.Params = append(s.Params, stage.Param{Name: param, Type: stage.String})
	}
	s.Run = func(ctx context.Context, job *stage.Job) error { return runProgram(ctx, job, s, executable) }
	return s, nil
}

// programs bounds how many run at once: they are volatile, yet most of them do need a CPU.
var programs = make(chan struct{}, runtime.GOMAXPROCS(0))

func runProgram(ctx context.Context, job *stage.Job, s stage.Stage, executable string) error {
	programs <- struct{}{}
	defer func() { <-programs }()
	work, err := os.MkdirTemp("", "assay-step-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()

	var args []string
	for i, port := range s.Inputs {
		for j, in := range job.Files(port.Name) {
			file := filepath.Join(work, "in", strconv.Itoa(i), strconv.Itoa(j), filepath.FromSlash(in.Name))
			if err := atomicfile.Stream(file, in.CopyTo); err != nil {
				return err
			}
			args = append(args, "--in", port.Name+"="+file)
		}
	}
	for _, param := range s.Params {
		args = append(args, "--param", param.Name+"="+job.Params[param.Name])
	}
	out := filepath.Join(work, "out")
	if err := os.Mkdir(out, 0o777); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, executable, append(args, "--out", out)...)
	cmd.WaitDelay = time.Second
	if output, err := cmd.CombinedOutput(); err != nil {
		const shown = 2000
		return fmt.Errorf("step %s: %w\n%s", s.Name, err, strings.TrimSpace(string(output[max(0, len(output)-shown):])))
	}

	// A stage binary leaves the files of an output folder, which are not its result.
	files, err := artifact.FromDir(out, func(name string) bool { return !publish.Reserved(name) })
	for _, file := range files {
		job.Create(file.Name, file.CopyTo)
	}
	return err
}
