# RealVuln: scanners and agents on Python repositories (github.com/kolega-ai/Real-Vuln-Benchmark).
truth: ground-truth/{target}/ground-truth.json
reports: scan-results/{target}/{experiment}/{run}.json
costs: scan-results/{target}/{experiment}/{run}.metrics.json
adapter: realvuln
judge: rules
scoring: {rank_by: f3, duplicates: false_positive, failed_runs: skip}
