-- Written by assay. In this folder: duckdb -init views.sql
CREATE OR REPLACE VIEW "agent_calls" AS FROM read_parquet(['tables/agent_calls.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "agent_setup" AS FROM read_parquet(['tables/agent_setup.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "agent_usage" AS FROM read_parquet(['tables/agent_usage.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "case_findings" AS FROM read_parquet(['tables/case_findings.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "cases" AS FROM read_parquet(['tables/cases.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "corpus" AS FROM read_parquet(['tables/corpus.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "detection_grades" AS FROM read_parquet(['tables/detection_grades.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "detection_totals" AS FROM read_parquet(['tables/detection_totals.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "detector_families" AS FROM read_parquet(['tables/detector_families.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "exam_results" AS FROM read_parquet(['tables/exam_results.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "exam_runs" AS FROM read_parquet(['tables/exam_runs.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "exam_summary" AS FROM read_parquet(['tables/exam_summary.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "labels" AS FROM read_parquet(['tables/labels.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "problems" AS FROM read_parquet(['tables/problems.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "resolutions" AS FROM read_parquet(['tables/resolutions.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "tool_calls" AS FROM read_parquet(['tables/tool_calls.parquet'], union_by_name = true, hive_partitioning = false);

-- DuckDB 1.5.1 at times loses rows when it joins a grouped query to several Parquet files, unless this is off.
SET disabled_optimizers = if(version() LIKE 'v1.5.%', 'join_filter_pushdown', current_setting('disabled_optimizers'));

-- Each scenario of an exam in each pass, with the agent's reason.
CREATE OR REPLACE VIEW exam_answers AS
SELECT e.run_index, e.scenario_id, l.category, l.difficulty, e.expected_chain_action, e.terminal_action,
       e.pass, e.bin, e.detect_outcome, r.route_id, r.reason, e.error
FROM exam_results e JOIN labels l USING (case_id)
LEFT JOIN resolutions r ON (r.run_index, r.case_id, r.finding_id) = (e.run_index, e.case_id, e.finding_id);
