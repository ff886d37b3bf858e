package program

import (
	"context"
	"errors"
	"os/exec"
	"time"
)

// pipeGrace is how long the output is still read after the program ends, should a child hold it open.
const pipeGrace = time.Second

// InGroup returns a command for RunGroup. No shell is involved, so each argument stays text.
func InGroup(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	ownGroup(cmd)
	cmd.Cancel = func() error { return killGroup(cmd) }
	cmd.WaitDelay = pipeGrace
	return cmd
}

// RunGroup runs the command until it ends or its context does, and then ends all that it started.
func RunGroup(cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	return waitGroup(cmd)
}

func waitGroup(cmd *exec.Cmd) error {
	err := cmd.Wait()
	_ = killGroup(cmd) // usually there is nothing left
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}
