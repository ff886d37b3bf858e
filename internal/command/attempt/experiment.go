package attempt

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"assay/internal/cli"
	"assay/internal/formats/dataset"
	"assay/internal/sys/fault"
	"assay/internal/sys/userfile"
)

// describeExperiment adds the date, and the commit of the working folder, to an experiment's file that lacks them.
func describeExperiment(ctx context.Context, app *cli.App, dir string) error {
	file := filepath.Join(dir, dataset.ExperimentFile)
	old, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fault.Path(file, err)
	}
	settings, err := dataset.ParseExperiment(file, bytes.NewReader(old))
	if err != nil {
		return err
	}
	var lines string
	if settings.Get("date") == "" {
		lines += "date: " + time.Now().Format(time.DateOnly) + "\n"
	}
	head, err := exec.CommandContext(ctx, "git", "rev-parse", "--verify", "--quiet", "HEAD").Output()
	commit, before := strings.TrimSpace(string(head)), settings.Get("commit")
	switch {
	case err != nil: // no git, or no repository
	case before == "":
		lines += "commit: \"" + commit + "\"\n"
	case !strings.HasPrefix(commit, before):
		app.Warn("%s names the commit %.12s and the working folder is at %.12s, so the experiment may mix two versions", file, before, commit)
	}
	if lines == "" {
		return nil
	}
	if len(old) > 0 && !bytes.HasSuffix(old, []byte("\n")) {
		lines = "\n" + lines
	}
	text := append(old, lines...)
	if now, _ := dataset.ParseExperiment(file, bytes.NewReader(text)); now.Get("date") == "" {
		app.Warn("%s: cannot add a line to it, so add these yourself: %s", file, strings.Join(strings.Fields(lines), " "))
		return nil
	}
	return userfile.Write(file, text)
}
