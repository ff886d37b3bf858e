# assay convert-report: a report for people becomes findings.jsonl.
sources: [report]
steps:
  extract:
    in: {report: report}
