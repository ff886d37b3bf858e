package program

import (
	"context"
	"errors"
	"os/exec"
	"time"
)

// InGroup returns a command for RunGroup. No shell is involved, so each argument stays text.
func InGroup(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	ownGroup(cmd)
	cmd.Cancel = func() error { return killGroup(cmd) }
	cmd.WaitDelay = time.Second
	return cmd
}

// RunGroup runs the command until it ends or its context does, and then ends all that it started.
func RunGroup(cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	err := cmd.Wait()
	_ = killGroup(cmd) // usually there is nothing left
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}
