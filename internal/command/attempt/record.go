package attempt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"assay/internal/cli"
	"assay/internal/engine/stage"
	"assay/internal/formats/dataset"
	"assay/internal/input"
	"assay/internal/sys/atomicfile"
	"assay/internal/sys/fault"
	"assay/internal/sys/userfile"
	"assay/schema"
)

const costFile = "metrics.json"

// recordedStatus takes a folder that does not say how it ended, such as one filled by hand, for a success.
func recordedStatus(folder string) Status {
	data, _ := os.ReadFile(filepath.Join(folder, costFile))
	cost, _ := dataset.ParseCost(costFile, bytes.NewReader(data))
	return statusOf(cost)
}

func statusOf(cost dataset.Cost) Status {
	switch dataset.Failure(cost.ExitStatus) {
	case "":
		return Success
	case schema.StatusTimeout:
		return Timeout
	}
	return Failed
}

// ownCosts is the cost file that a tool wrote, if it wrote one.
type ownCosts struct {
	file     string
	cost     dataset.Cost
	fields   map[string]jsontext.Value
	setAside string // where it went, if it cannot be read
}

// readCosts sets a broken cost file aside, so that it does not fail an attempt whose report is whole.
func readCosts(out string) (ownCosts, error) {
	file := filepath.Join(out, costFile)
	data, _ := os.ReadFile(file)
	fields := map[string]jsontext.Value{}
	cost, err := dataset.ParseCost(file, bytes.NewReader(data))
	if len(data) > 0 && (err != nil || input.DecodeJSON(file, bytes.NewReader(data), &fields) != nil || fields == nil) {
		aside := freeName(file + ".unread")
		return ownCosts{file: file, fields: map[string]jsontext.Value{}, setAside: aside}, os.Rename(file, aside)
	}
	return ownCosts{file: file, cost: cost, fields: fields}, nil
}

// record adds the status, start and duration to the costs that the tool wrote, whose own times come first.
// It returns the status, which is a failure too if the tool says so.
func (c ownCosts) record(status Status, start time.Time, took time.Duration) (Status, error) {
	file, cost, fields := c.file, c.cost, c.fields
	set := func(name string, value string) {
		for key := range fields {
			if input.SameKey(key, name) {
				delete(fields, key)
			}
		}
		fields[name] = jsontext.Value(value)
	}
	if own := statusOf(cost); status == Success && own != Success {
		status = own
	} else {
		set("exit_status", `"`+string(status)+`"`)
	}
	if cost.StartTime == nil {
		set("start_time", start.UTC().Format(`"2006-01-02T15:04:05.000Z"`))
	}
	if cost.DurationSeconds == nil {
		set("duration_seconds", fmt.Sprintf("%.3f", took.Seconds()))
	}
	var text bytes.Buffer
	if err := stage.EncodeJSON(&text, fields); err != nil {
		return status, err
	}
	return status, atomicfile.WriteDurable(file, text.Bytes())
}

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
	switch commit, before := strings.TrimSpace(string(head)), settings.Get("commit"); {
	case err != nil:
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
