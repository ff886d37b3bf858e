# assay exam run, in canned and real mode: the agent is handed each scenario's own finding.
# Labels go from corpus to the grader, and past the agent. The scripts table is empty unless the model is scripted.
sources: [scenarios, pin, extra, rules]
steps:
  corpus:
    in: {scenarios: scenarios, pin: pin, extra: extra}
  resolve:
    in: {cases: corpus, case_findings: corpus, scripts: corpus, rules: rules}
  grade:
    in: {corpus: corpus, labels: corpus, case_findings: corpus, agent_setup: resolve, resolutions: resolve}
    params: {mode: canned}
  report:
    stage: exam-report
    in:
      corpus: corpus
      labels: corpus
      agent_setup: resolve
      resolutions: resolve
      agent_calls: resolve
      tool_calls: resolve
      agent_usage: resolve
      exam_results: grade
      exam_runs: grade
      exam_summary: grade
  page:
    stage: exam-page
    in:
      corpus: corpus
      labels: corpus
      cases: corpus
      case_findings: corpus
      agent_setup: resolve
      resolutions: resolve
      agent_calls: resolve
      tool_calls: resolve
      exam_results: grade
      exam_runs: grade
      exam_summary: grade
      problems: [corpus, resolve, grade]
publish: [corpus.corpus, corpus.labels, corpus.cases, corpus.case_findings,
  resolve.agent_setup, resolve.resolutions, resolve.agent_calls, resolve.tool_calls, resolve.agent_usage, grade, report, page]
