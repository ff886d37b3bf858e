package match

import (
	"context"
	"slices"
	"strings"

	"assay/internal/engine/stage"
	"assay/internal/engine/table"
	"assay/internal/scoring/judge"
	"assay/internal/scoring/judge/llm"
	"assay/internal/sys/digest"
	"assay/schema"
)

// addModel puts a model last on the panel, and tells it the answers that the job was given.
func (p *panel) addModel(job *stage.Job, models *llm.Service) error {
	id, err := models.Identify(job.Params)
	if err != nil {
		return err
	}
	if p.model, err = models.Judge(id, job.Params.Bool("ask")); err != nil {
		return err
	}
	p.model.OnlyNew = job.Params.Bool("only_new_answers")
	var tables []string
	for _, file := range job.Files(schema.Answers.Name) {
		tables = append(tables, file.Digest.String())
	}
	err = p.model.Recall(digest.OfStrings(tables...), func(visit func(schema.Answer) error) error {
		// Of two tables with an answer of one revision, the later counts.
		for _, input := range slices.Backward(job.Files(schema.Answers.Name)) {
			if err := table.Scan(input.File, visit); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if p.judges != nil {
		p.caveat = strings.TrimSpace(p.caveat + " Pairs with no " + p.judges[0].Name() + " verdict were put to " + p.model.Name() + ".")
		p.identity += schema.NextJudge
	}
	p.identity += llm.Identity(id)
	p.judges = append(p.judges, p.model)
	return nil
}

// prepare has the model count its requests before it sends any, and returns whether to go on.
func (p panel) prepare(ctx context.Context, cases []judge.Case) (bool, error) {
	if p.model == nil {
		return true, nil
	}
	return p.model.Prepare(func(counter judge.Judge) error {
		p.judges = append(slices.Clone(p.judges[:len(p.judges)-1]), counter)
		_, err := p.decideAll(ctx, cases)
		return err
	})
}

// writeModelTables writes empty tables when no model is on the panel.
func (p panel) writeModelTables(job *stage.Job) {
	answers, usage := slices.Values([]schema.Answer{}), []schema.Usage{}
	if p.model != nil {
		answers, usage = p.model.Answers(), p.model.Usage()
	}
	stage.Stream(job, schema.Answers, func(add func(schema.Answer)) error {
		for row := range answers {
			add(row)
		}
		return nil
	})
	stage.Write(job, schema.JudgeUsage, usage)
}
