# assay exam detect. Labels go from corpus to the grader, and past the detectors.
# assay exam pin runs the first step alone.
sources: [scenarios, pin, extra]
steps:
  corpus:
    in: {scenarios: scenarios, pin: pin, extra: extra}
    params: {for: detectors}
  detect:
    in: {cases: corpus}
  grade:
    stage: grade-detect
    in: {corpus: corpus, labels: corpus, case_findings: detect, detector_families: detect, detector_errors: detect}
publish: [corpus.corpus, corpus.labels, corpus.cases, detect.case_findings, detect.detector_families, detect.detector_errors, grade]
