# assay compare, on the output folders of exams. Each is an experiment, with the tables of detectors or those of an agent.
sources: [detection_totals, detection_grades, exam_summary, exam_results]
steps:
  compare:
    stage: exam-compare
    in: {detection_totals: detection_totals, detection_grades: detection_grades, exam_summary: exam_summary, exam_results: exam_results}
