package report

import (
	"assay/internal/engine/stage"
	"assay/schema"
)

// Ports are the inputs of a stage that calls Read.
var Ports = []stage.Port{
	stage.Table(schema.VersusTargets), stage.Table(schema.VersusTruth), stage.Table(schema.VersusTrials),
	stage.Table(schema.VersusOutcomes), stage.Table(schema.VersusSummary), stage.Table(schema.VersusCosts),
}

// Read returns a job's input tables.
func Read(job *stage.Job) Tables {
	return Tables{
		Targets:  stage.Read(job, schema.VersusTargets),
		Truth:    stage.Read(job, schema.VersusTruth),
		Trials:   stage.Read(job, schema.VersusTrials),
		Outcomes: stage.Read(job, schema.VersusOutcomes),
		Summary:  stage.Read(job, schema.VersusSummary),
		Costs:    stage.Read(job, schema.VersusCosts),
	}
}
