extends: evaluate
steps:
  noise:
    stage: [sh, sql.sh, noise.sql]
    deps: [sql.sh, noise.sql]
    each: all
    in: {assignments: tables, findings: tables}
publish: [noise]
