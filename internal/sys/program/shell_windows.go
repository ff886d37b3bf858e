package program

import (
	"context"
	"os/exec"
	"strconv"
	"syscall"
)

func shell(ctx context.Context, line string) *exec.Cmd {
	cmd := InGroup(ctx, "cmd.exe")
	// cmd.exe has its own rules for quotes, so the line must reach it as typed.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /s /c "` + line + `"`}
	return cmd
}

// killGroup ends the program and its descendants. Once the program has ended, its id may be
// another's, and what it left running is out of reach.
func killGroup(cmd *exec.Cmd) error {
	return cmd.Process.WithHandle(func(uintptr) {
		_ = exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(cmd.Process.Pid)).Run()
	})
}

// ownGroup has nothing to do, since killGroup finds descendants by their parents.
func ownGroup(*exec.Cmd) {}
