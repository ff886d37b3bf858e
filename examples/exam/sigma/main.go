// Sigma is a streaming detector for assay's exam. It runs the Sigma rules in the folders that it is given.
//
//	go build -C examples/exam/sigma -o "$PWD/sigma" .
//	assay exam detect my-corpus --stream --detector './sigma my-rules'
//
// A rule's family is its file's name, less the extension. A rule that the engine cannot run is an error of that rule.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
)

type question struct {
	Events []event `json:"events"`
}

type answer struct {
	Findings []finding         `json:"findings"`
	Families []string          `json:"families"`
	Errors   map[string]string `json:"errors,omitempty"`
}

type finding struct {
	Family   string   `json:"family"`
	Actor    string   `json:"actor"`
	Severity string   `json:"severity"`
	Title    string   `json:"title"`
	EventIDs []string `json:"event_ids"`
}

func main() {
	if err := serve(os.Args[1:], os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "sigma:", err)
		os.Exit(2)
	}
}

func serve(paths []string, in io.Reader, out io.Writer) error {
	rules, err := loadRules(paths)
	if err != nil {
		return err
	}
	questions, answers := json.NewDecoder(in), json.NewEncoder(out)
	questions.UseNumber()
	for {
		var q question
		if err := questions.Decode(&q); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := answers.Encode(detect(rules, q.Events)); err != nil {
			return err
		}
	}
}

// detect gives a finding for each rule and actor.
func detect(rules []rule, events []event) answer {
	a := answer{Findings: []finding{}, Errors: map[string]string{}}
	records := make([]record, len(events))
	for i, e := range events {
		records[i] = recordOf(e)
	}
	for _, r := range rules {
		a.Families = append(a.Families, r.name)
		places := map[string]int{}
		for i, e := range events {
			matched, err := r.matches(records[i])
			if err != nil {
				a.Errors[r.name] = err.Error()
				break
			}
			if !matched {
				continue
			}
			if _, found := places[e.Actor]; !found {
				places[e.Actor] = len(a.Findings)
				a.Findings = append(a.Findings, finding{Family: r.name, Actor: e.Actor, Severity: r.Level, Title: r.Title})
			}
			f := &a.Findings[places[e.Actor]]
			f.EventIDs = append(f.EventIDs, e.ID)
		}
	}
	return a
}
