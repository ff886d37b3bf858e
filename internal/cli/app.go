// Package cli is what the driver and the stage binaries share: start-up, common flags,
// running a graph, publishing its result, and the exit status.
//
// It may import engine, render and sys.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"assay/internal/engine/artifact"
	"assay/internal/engine/cache"
	"assay/internal/engine/publish"
	"assay/internal/engine/stage"
	"assay/internal/sys/fault"
	"assay/internal/sys/settings"
	"assay/internal/sys/version"
)

// App is a process's surroundings. Results go to Stdout; progress and warnings to Stderr.
type App struct {
	Stdout, Stderr io.Writer
	Env            settings.Env
	Stages         []stage.Stage
	Guard          Guard
	Verbose        bool // print every message, however many are of one kind

	mu        sync.Mutex
	said      map[string]bool
	held      []string // see Gather
	gatherers int
	exits     []func()
}

// Guard holds the checks that depend on what files mean, which cli and the engine do not know.
type Guard interface {
	publish.Guard

	// Incomplete returns the error for exit status 3 if a graph's files show work left to do.
	Incomplete(files []artifact.File) error
}

// Main runs the command that build returns, and exits with its status.
func Main(guard Guard, build func(*App) *cobra.Command) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once
	paceCollector()
	os.Exit(Run(ctx, guard, build, os.Args[1:], os.Stdout, os.Stderr))
}

// Run is Main for tests and benchmarks. It returns the exit status.
func Run(ctx context.Context, guard Guard, build func(*App) *cobra.Command, args []string, stdout, stderr io.Writer) int {
	app := &App{Stdout: stdout, Stderr: stderr, Guard: guard}
	env, err := settings.Load()
	if err == nil {
		app.Env = env
		root := build(app)
		root.Version = version.Version
		root.SilenceErrors, root.SilenceUsage = true, true
		root.PersistentFlags().BoolVar(&app.Verbose, "verbose", false, "print every warning, not one of each kind")
		root.SetArgs(args)
		root.SetOut(stdout)
		root.SetErr(stderr)
		root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
			return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
		})
		if err = refuseRepeats(root, args); err == nil {
			err = root.ExecuteContext(ctx)
		}
		for _, exit := range app.exits {
			exit()
		}
	}
	if errors.Is(err, context.Canceled) {
		err = fault.Incomplete("interrupted; finished work is kept, and a rerun goes on from there")
	}
	app.PrintError(err)
	return fault.Status(err)
}

// AtExit has f called when the command has ended, before its error is printed.
func (a *App) AtExit(f func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.exits = append(a.exits, f)
}

// Cache returns the cache that the settings name.
func (a *App) Cache() (*cache.Cache, error) { return cache.At(a.Env.Get("ASSAY_CACHE")) }

// PrintJSON prints a command's result as one JSON document.
func PrintJSON[T any](a *App, result T) error { return stage.EncodeJSON(a.Stdout, result) }
