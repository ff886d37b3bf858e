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
  page:
    stage: exam-page
    in:
      corpus: corpus
      labels: corpus
      cases: corpus
      case_findings: detect
      detector_errors: detect
      detection_totals: grade
      detection_grades: grade
      families: grade
      problems: [corpus, detect, grade]
publish: [corpus.corpus, corpus.labels, corpus.cases, detect.case_findings, detect.detector_families, detect.detector_errors, grade, page]
