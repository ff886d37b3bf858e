-- Written by assay. In this folder: duckdb -init views.sql
CREATE OR REPLACE VIEW "answers" AS FROM read_parquet(['tables/answers.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "assignments" AS FROM read_parquet(['tables/assignments.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "attempts" AS FROM read_parquet(['tables/attempts.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "cost_summary" AS FROM read_parquet(['tables/cost_summary.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "costs" AS FROM read_parquet(['tables/costs.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "coverage" AS FROM read_parquet(['tables/coverage.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "cumulative" AS FROM read_parquet(['tables/cumulative.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "cumulative_assignments" AS FROM read_parquet(['tables/cumulative_assignments.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "cumulative_metrics" AS FROM read_parquet(['tables/cumulative_metrics.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "cumulative_replicate_scores" AS FROM read_parquet(['tables/cumulative_replicate_scores.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "findings" AS FROM read_parquet(['tables/findings.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "jaccard" AS FROM read_parquet(['tables/jaccard.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "judge_usage" AS FROM read_parquet(['tables/judge_usage.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "judgings" AS FROM read_parquet(['tables/judgings.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "locations" AS FROM read_parquet(['tables/locations.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "metrics" AS FROM read_parquet(['tables/metrics.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "overlap" AS FROM read_parquet(['tables/overlap.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "overrides" AS FROM read_parquet(['tables/overrides.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "problems" AS FROM read_parquet(['tables/problems.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "replicate_scores" AS FROM read_parquet(['tables/replicate_scores.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "run_costs" AS FROM read_parquet(['tables/run_costs.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "run_scores" AS FROM read_parquet(['tables/run_scores.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "scorecard" AS FROM read_parquet(['tables/scorecard.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "scorecard_summary" AS FROM read_parquet(['tables/scorecard_summary.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "summary" AS FROM read_parquet(['tables/summary.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "target_costs" AS FROM read_parquet(['tables/target_costs.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "targets" AS FROM read_parquet(['tables/targets.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "truth" AS FROM read_parquet(['tables/truth.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "verdicts" AS FROM read_parquet(['tables/verdicts.parquet'], union_by_name = true, hive_partitioning = false);

-- DuckDB 1.5.1 at times loses rows when it joins a grouped query to several Parquet files, unless this is off.
SET disabled_optimizers = if(version() LIKE 'v1.5.%', 'join_filter_pushdown', current_setting('disabled_optimizers'));

-- The headline figures of each experiment, best first.
CREATE OR REPLACE VIEW leaderboard AS
SELECT experiment, judge, s.n_runs, f1_score, f1_score_std, "precision", recall,
       true_positives, false_positives, duplicates, undecided, total_cost, cost_per_tp
FROM summary s JOIN cost_summary USING (experiment)
WHERE scope = 'unweighted'
ORDER BY f1_score DESC, experiment;

-- Each finding and missed entry with its outcome, in words.
CREATE OR REPLACE VIEW outcomes AS
SELECT a.experiment, a.run, a.replicate, a.subset, a.target, a.outcome, f.title,
       t.name AS truth_name, t.cvss, a.matched_elsewhere, a.finding_id, t.truth_id
FROM assignments a
LEFT JOIN findings f ON (f.experiment, f.run, f.finding_id) = (a.experiment, a.run, a.finding_id)
LEFT JOIN truth t ON t.experiment = a.experiment AND t.truth_id = coalesce(a.truth_id, a.duplicate_of);

-- How many of an experiment's runs found each truth entry.
CREATE OR REPLACE VIEW truth_found AS
SELECT experiment, c.subset, c.target, truth_id, name, cwe, cvss,
       count(*) FILTER (found) AS runs_found, count(*) AS n_runs
FROM coverage c JOIN truth USING (experiment, truth_id)
GROUP BY ALL;
