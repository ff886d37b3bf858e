package exam

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/engine/stage"
	"assay/internal/engine/table"
	"assay/internal/exam/report"
	"assay/internal/exam/scenario"
	"assay/internal/sys/fault"
	"assay/schema"
)

// The commands that write an exam's folder.
const (
	CommandDetect = "exam detect"
	CommandRun    = "exam run"
)

var gradeTables = map[string][]string{
	CommandDetect: {schema.DetectionTotals.Name, schema.DetectionGrades.Name},
	CommandRun:    {schema.ExamSummary.Name, schema.ExamResults.Name},
}

func holds(dir, command string) bool {
	manifest, _ := publish.Peek(dir) // reading the tables reports an error
	_, ran := manifest.Commands[command]
	return ran
}

func isOutput(dir string) bool { return holds(dir, CommandDetect) || holds(dir, CommandRun) }

// Folders returns dirs and the exams in parent, or nil if none of them is an exam's output.
func Folders(dirs []string, parent string) []string {
	dirs = slices.Clone(dirs)
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if dir := filepath.Join(parent, entry.Name()); isOutput(dir) {
			dirs = append(dirs, dir)
		}
	}
	if !slices.ContainsFunc(dirs, isOutput) {
		return nil
	}
	return dirs
}

// CompareRequest returns the request that compares exams into out. Of folders that hold both halves, it takes the agents'.
func CompareRequest(dirs []string, out string, selection scenario.Selection) (graph.Request, error) {
	req := graph.Request{Graph: graph.Builtin("exam-compare")}
	if len(dirs) < 2 {
		return req, errors.New("give two or more exams")
	}
	if isOutput(out) {
		return req, fault.At(out, 0, "holds an exam's own results; choose another folder with -o")
	}
	command := CommandRun
	if slices.ContainsFunc(dirs, func(dir string) bool { return !holds(dir, CommandRun) }) && slices.ContainsFunc(dirs, func(dir string) bool { return holds(dir, CommandDetect) }) {
		command = CommandDetect
	}
	names, err := namesOf(dirs)
	if err != nil {
		return req, err
	}
	var pages []string
	for i, dir := range dirs {
		tables, err := publish.Tables(dir, command)
		if errors.Is(err, publish.ErrNotPublished) {
			err = fault.At(dir, 0, "holds no results of `assay %s`, as another of the folders does", command)
		}
		if err != nil {
			return req, err
		}
		for _, wanted := range gradeTables[command] {
			req.Sources = append(req.Sources, graph.Source{Name: wanted, Partition: graph.Partition{Experiment: names[i]}, Files: table.Find(tables, wanted)})
		}
		pages = append(pages, pageFrom(out, dir))
	}
	req.Params = map[string]stage.Params{"compare": selection.Params()}
	req.Params["compare"]["order"], req.Params["compare"]["pages"] = string(schema.ListOf(names)), string(schema.ListOf(pages))
	return req, nil
}

// namesOf names each folder by itself or, where two would then have one name, by its path.
func namesOf(dirs []string) ([]string, error) {
	var short, long []string
	for _, dir := range dirs {
		full, err := filepath.Abs(dir)
		if err != nil {
			return nil, err
		}
		short, long = append(short, filepath.Base(full)), append(long, filepath.ToSlash(filepath.Clean(dir)))
	}
	for _, names := range [][]string{short, long} {
		if len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(dirs) {
			return names, nil
		}
	}
	return nil, errors.New("one exam is given twice")
}

// pageFrom returns the way from out to an exam's page, or "" if there is none.
func pageFrom(out, dir string) string {
	from, _ := filepath.Abs(out)
	page, _ := filepath.Abs(filepath.Join(dir, "report.html"))
	way, err := filepath.Rel(from, page)
	if _, missing := os.Stat(page); err != nil || missing != nil {
		return ""
	}
	return filepath.ToSlash(way)
}

// CompareOutcome reads the result of CompareRequest.
func CompareOutcome(result *graph.Result) (Outcome, error) {
	pairs, pairsErr := graph.Rows(result, "compare", schema.ExamPairs)
	flips, flipsErr := graph.Rows(result, "compare", schema.ScenarioFlips)
	return Outcome{Report: report.Comparison{Pairs: pairs, Flips: flips}.Brief(), Step: "compare", File: "comparison.json"}, errors.Join(pairsErr, flipsErr)
}
