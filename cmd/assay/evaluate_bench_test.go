//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"assay/internal/testkit/generate"
	"assay/internal/testkit/refdata"
)

// usage is what runs of the real binary took, start-up included.
type usage struct {
	cpu, wall time.Duration
	peak      int64 // bytes; on Linux never less than this process has
}

func (w *workspace) timed(args ...string) usage {
	start := time.Now()
	done := w.assay(args...)
	peak := int64(done.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // 32 bits on some systems
	if runtime.GOOS != "darwin" {
		peak <<= 10
	}
	return usage{done.UserTime() + done.SystemTime(), time.Since(start), peak}
}

// measure runs a command b.N times. A cold run has no cache and no output folder.
func measure(b *testing.B, program string, cold bool, args ...string) (u usage) {
	w := newWorkspace(b)
	if w.program = program; !cold {
		w.assay(args...)
	}
	for b.Loop() {
		if cold {
			// A new folder, since a file system is slow to reuse what was just deleted.
			w = newWorkspace(b)
			w.program = program
		}
		once := w.timed(args...)
		u = usage{u.cpu + once.cpu, u.wall + once.wall, max(u.peak, once.peak)}
	}
	u.cpu, u.wall = u.cpu/time.Duration(b.N), u.wall/time.Duration(b.N)
	return u
}

// BenchmarkEvaluate scores EthiBench's six experiments from their recorded verdicts.
func BenchmarkEvaluate(b *testing.B) {
	data := refdata.Path(b, "ethibench")
	experiments, err := os.ReadDir(filepath.Join(data, "experiments"))
	if err != nil {
		b.Fatal(err)
	}
	program := filepath.Join(buildCommands(b, "."), "assay")
	for _, bench := range []struct {
		name string
		cold bool
		args []string
	}{
		{"warm", false, batchArgs(data, "--no-plots")},
		{"cold", true, batchArgs(data, "--no-plots")},
		{"cold with plots", true, batchArgs(data)},
	} {
		b.Run(bench.name, func(b *testing.B) {
			u := measure(b, program, bench.cold, bench.args...)
			b.ReportMetric(u.cpu.Seconds()*1000/float64(len(experiments)), "cpu-ms/experiment")
		})
	}
}

// BenchmarkScale scores generated experiments cold, with the offline judge.
func BenchmarkScale(b *testing.B) {
	program := filepath.Join(buildCommands(b, "."), "assay")
	for _, bench := range []struct {
		name  string
		shape generate.Shape
	}{
		{"base", generate.Shape{Experiments: 4, Runs: 3, Targets: 3, Entries: 100, Findings: 250}},
		{"one large target", generate.Shape{Experiments: 1, Runs: 1, Targets: 1, Entries: 3000, Findings: 20000}},
		{"million", generate.Shape{Experiments: 10, Runs: 5, Targets: 4, Entries: 100, Findings: 5000}},
	} {
		b.Run(fmt.Sprintf("%s/%d", bench.name, bench.shape.Total()), func(b *testing.B) {
			dir := b.TempDir()
			if err := generate.Write(dir, bench.shape); err != nil {
				b.Fatal(err)
			}
			u := measure(b, program, true, batchArgs(dir, "--no-plots", "--judge", "offline")...)
			b.ReportMetric(float64(bench.shape.Total())/u.cpu.Seconds(), "findings/cpu-s")
			b.ReportMetric(float64(u.peak>>20), "peak-MiB")
			b.ReportMetric(u.cpu.Seconds()/u.wall.Seconds(), "cores")
		})
	}
}
