# ScaBench: smart-contract audits (github.com/scabench-org/scabench). A tool's results lie beside baseline-results.
truth: datasets/curated-2025-08-18/curated-2025-08-18.json
reports: datasets/curated-2025-08-18/{experiment}-results/*{target}.json
costs: datasets/curated-2025-08-18/{experiment}-results/*{target}.json
truth_adapter: scabench
cost_adapter: scabench
