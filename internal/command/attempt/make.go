package attempt

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"assay/internal/command/evaluate"
	"assay/internal/formats/findings"
	"assay/internal/sys/atomicfile"
	"assay/internal/sys/fault"
	"assay/internal/sys/program"
)

const (
	// workDir holds the attempts that are under way, and those that were interrupted or retried.
	workDir = ".attempts"

	// LogName is the file in an attempt's folder with all that the tool printed.
	LogName = findings.AttemptLog

	// printedReport is the standard output of a tool that is not told where to write.
	printedReport = "stdout"
)

func (a *Attempt) make(ctx context.Context, o Options, read evaluate.AttemptReader) error {
	target := filepath.FromSlash(a.Target)
	home, err := filepath.Abs(filepath.Join(o.Experiment, workDir, a.Run, target))
	if err == nil {
		err = os.MkdirAll(home, 0o777)
	}
	if err != nil {
		return fault.Path(o.Experiment, err)
	}
	unlock, err := atomicfile.Lock(ctx, home)
	if err != nil {
		return err
	}
	defer unlock()
	// Another process may have made it meanwhile.
	if err := a.readStatus(o); err != nil || !a.Due {
		return err
	}

	// The folder is new each time, since what a killed attempt started may still be writing in its own.
	try := filepath.Join(home, time.Now().UTC().Format("20060102T150405-")+rand.Text()[:6])
	out := filepath.Join(try, a.Run, target)
	if err := os.MkdirAll(out, 0o777); err != nil {
		return fault.Path(out, err)
	}
	start := time.Now()
	ended, err := a.execute(ctx, o, out)
	if err != nil {
		return err
	}
	took := time.Since(start)

	retried := a.Status != ""
	a.Status, a.Cause = Success, ""
	costs, err := readCosts(out)
	if err != nil {
		return err
	}
	unread := read(ctx, filepath.Join(try, a.Run), a.Target)
	exit, _ := errors.AsType[*exec.ExitError](ended)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(ended, context.DeadlineExceeded):
		a.Status, a.Cause = Timeout, "it was ended after "+o.Timeout.String()
	case exit != nil && !exit.Exited():
		a.Status, a.Cause = Failed, exit.Error()
	case ended != nil && unread != nil:
		a.Status, a.Cause = Failed, fmt.Sprintf("%v, and %v", ended, unread)
	case ended != nil && leftOnlyEmptyFiles(out):
		a.Status, a.Cause = Failed, fmt.Sprintf("%v, and its report is an empty file", ended)
	case unread != nil:
		a.Status, a.Cause = Failed, unread.Error()
	}
	if a.Status, err = costs.record(a.Status, start, took); err != nil {
		return err
	}
	a.Cause = strings.NewReplacer(out, a.Folder, " (--skip-bad goes on without it)", "").Replace(a.Cause)
	if costs.setAside != "" {
		a.UnreadCosts = filepath.Join(a.Folder, filepath.Base(costs.setAside))
	}
	return a.moveIntoPlace(out, try, retried)
}

// leftOnlyEmptyFiles tells a tool that crashed after opening its report from one that found nothing.
func leftOnlyEmptyFiles(out string) bool {
	entries, _ := os.ReadDir(out)
	for _, entry := range entries {
		if info, err := entry.Info(); entry.Name() != LogName && entry.Name() != costFile && (err != nil || info.Size() > 0) {
			return false
		}
	}
	return true
}

// execute runs the tool, and returns how it ended. The error is one of assay's own.
func (a *Attempt) execute(ctx context.Context, o Options, out string) (ended, _ error) {
	args, err := fill(o.Command, a.subject, a.Run, out)
	if err != nil {
		return nil, err
	}
	// The log stays outside until the end, since some tools want an empty folder and others clear it.
	log, err := os.Create(out + ".log")
	if err != nil {
		return nil, err
	}
	limited := ctx
	if o.Timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, o.Timeout)
		defer cancel()
	}
	cmd := program.InGroup(limited, args[0], args[1:]...)
	cmd.Stdout, cmd.Stderr = log, log
	var printed *os.File
	if !namesOut(o.Command) {
		if printed, err = os.Create(filepath.Join(out, printedReport)); err != nil {
			return nil, errors.Join(err, log.Close())
		}
		cmd.Stdout = io.MultiWriter(printed, log)
	}
	ended = program.RunGroup(cmd)
	if printed != nil {
		err = closeOrDropEmpty(printed)
	}
	if ended != nil && cmd.Process == nil {
		return nil, errors.Join(fmt.Errorf("cannot run %q: %w", args[0], ended), log.Close())
	} else if ended != nil && limited.Err() != nil {
		ended = limited.Err()
	}
	if err := errors.Join(err, ctx.Err(), log.Close(), os.MkdirAll(out, 0o777)); err != nil {
		return nil, err
	}
	return ended, moveLog(log.Name(), freeName(filepath.Join(out, LogName)), program.Redactor(args...))
}

// moveLog leaves out the keys that a tool printed.
func moveLog(from, to string, redactor *strings.Replacer) error {
	log, err := os.Open(from)
	if err != nil {
		return err
	}
	err = atomicfile.Stream(to, func(w io.Writer) error {
		lines, out := bufio.NewReader(log), bufio.NewWriter(w)
		for {
			line, err := lines.ReadString('\n')
			_, _ = redactor.WriteString(out, line) // Flush repeats an error
			if errors.Is(err, io.EOF) {
				return out.Flush()
			} else if err != nil {
				return err
			}
		}
	})
	if err := errors.Join(err, log.Close()); err != nil {
		return err
	}
	return os.Remove(from)
}

// closeOrDropEmpty closes a file, and removes it if nothing was written.
func closeOrDropEmpty(file *os.File) error {
	info, err := file.Stat()
	if err := errors.Join(err, file.Close()); err != nil || info.Size() > 0 {
		return err
	}
	return os.Remove(file.Name())
}

// freeName keeps a file that the tool wrote under one of assay's names.
func freeName(path string) string {
	if _, err := os.Lstat(path); err == nil {
		return freeName(path + ".1")
	}
	return path
}

// moveIntoPlace keeps a failed attempt that it replaces in the hidden folder.
func (a *Attempt) moveIntoPlace(out, try string, retried bool) error {
	err := os.MkdirAll(filepath.Dir(a.Folder), 0o777)
	if retried && err == nil {
		err = os.Rename(a.Folder, try+"-replaced")
	}
	_ = os.Remove(a.Folder) // if it is there, it is empty
	if err == nil {
		err = os.Rename(out, a.Folder)
	}
	if err != nil {
		return fmt.Errorf("the attempt is kept in %s: %w", out, err)
	}
	// Only empty folders go: the tool may have written beside its own.
	for dir := filepath.Dir(out); len(dir) >= len(try) && os.Remove(dir) == nil; {
		dir = filepath.Dir(dir)
	}
	return nil
}
