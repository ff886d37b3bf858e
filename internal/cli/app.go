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
	"strings"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"assay/internal/engine/artifact"
	"assay/internal/engine/cache"
	"assay/internal/engine/publish"
	"assay/internal/engine/stage"
	"assay/internal/render/markup"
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

	mu    sync.Mutex
	said  map[string]bool
	exits []func()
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
		root.SetArgs(args)
		root.SetOut(stdout)
		root.SetErr(stderr)
		root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
			return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
		})
		err = root.ExecuteContext(ctx)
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

// PrintError prints err, if there is one, and each error of a joined one apart.
func (a *App) PrintError(err error) {
	if err == nil {
		return
	}
	lines := strings.Split(strings.TrimSpace(err.Error()), "\n")
	for i, line := range lines {
		lines[i] = markup.Terminal(line)
	}
	a.say("error: " + strings.Join(lines, "\n       "))
}

// Warn prints a warning. Like Note, it prints the same words only once.
func (a *App) Warn(format string, args ...any) {
	a.say("warning: " + markup.Terminal(fmt.Sprintf(format, args...)))
}

// Note prints something that the user should know, which is not a result.
func (a *App) Note(format string, args ...any) {
	a.say("note: " + markup.Terminal(fmt.Sprintf(format, args...)))
}

func (a *App) say(text string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.said == nil {
		a.said = map[string]bool{}
	}
	if !a.said[text] {
		a.said[text] = true
		fmt.Fprintln(a.Stderr, text)
	}
}

// PrintJSON prints a command's result as one JSON document.
func PrintJSON[T any](a *App, result T) error { return stage.EncodeJSON(a.Stdout, result) }
