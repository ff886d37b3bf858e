package attempt

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"assay/internal/engine/stage"
	"assay/internal/formats/dataset"
	"assay/internal/input"
	"assay/internal/sys/atomicfile"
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
	if own := statusOf(c.cost); status == Success && own != Success {
		status = own
	} else {
		c.set("exit_status", strconv.Quote(string(status)))
	}
	if c.cost.StartTime == nil {
		c.set("start_time", start.UTC().Format(`"2006-01-02T15:04:05.000Z"`))
	}
	if c.cost.DurationSeconds == nil {
		c.set("duration_seconds", fmt.Sprintf("%.3f", took.Seconds()))
	}
	var text bytes.Buffer
	if err := stage.EncodeJSON(&text, c.fields); err != nil {
		return status, err
	}
	return status, atomicfile.WriteDurable(c.file, text.Bytes())
}

// set gives a field a JSON value, in place of any other spelling of its name.
func (c ownCosts) set(name, value string) {
	maps.DeleteFunc(c.fields, func(key string, _ jsontext.Value) bool { return input.SameKey(key, name) })
	c.fields[name] = jsontext.Value(value)
}
