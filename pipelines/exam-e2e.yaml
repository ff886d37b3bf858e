# assay exam run --mode e2e: the agent is handed what the detectors emit.
# Labels go from corpus to the graders, and past both. The scripts table is empty unless the model is scripted.
sources: [scenarios, pin, extra, rules]
steps:
  corpus:
    in: {scenarios: scenarios, pin: pin, extra: extra}
  detect:
    in: {cases: corpus}
  resolve:
    in: {cases: corpus, case_findings: detect, scripts: corpus, rules: rules}
  grade:
    in: {corpus: corpus, labels: corpus, case_findings: detect, detector_errors: detect, agent_setup: resolve, resolutions: resolve}
    params: {mode: e2e}
  fidelity:
    in: {labels: corpus, case_findings: detect, detector_errors: detect, resolutions: resolve, exam_summary: grade}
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
      fidelity: fidelity
      fidelity_summary: fidelity
  page:
    stage: exam-page
    in:
      corpus: corpus
      labels: corpus
      cases: corpus
      case_findings: detect
      agent_setup: resolve
      resolutions: resolve
      agent_calls: resolve
      tool_calls: resolve
      exam_results: grade
      exam_runs: grade
      exam_summary: grade
      problems: [corpus, detect, resolve, grade]
publish: [corpus.corpus, corpus.labels, corpus.cases, detect.case_findings,
  resolve.agent_setup, resolve.resolutions, resolve.agent_calls, resolve.tool_calls, resolve.agent_usage, grade, fidelity, report, page]
