-- Written by assay. In this folder: duckdb -init views.sql
CREATE OR REPLACE VIEW "versus_costs" AS FROM read_parquet(['tables/versus_costs.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "versus_exchanges" AS FROM read_parquet(['tables/versus_exchanges.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "versus_findings" AS FROM read_parquet(['tables/versus_findings.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "versus_outcomes" AS FROM read_parquet(['tables/versus_outcomes.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "versus_probes" AS FROM read_parquet(['tables/versus_probes.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "versus_summary" AS FROM read_parquet(['tables/versus_summary.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "versus_targets" AS FROM read_parquet(['tables/versus_targets.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "versus_trials" AS FROM read_parquet(['tables/versus_trials.parquet'], union_by_name = true, hive_partitioning = false);
CREATE OR REPLACE VIEW "versus_truth" AS FROM read_parquet(['tables/versus_truth.parquet'], union_by_name = true, hive_partitioning = false);

-- DuckDB 1.5.1 at times loses rows when it joins a grouped query to several Parquet files, unless this is off.
SET disabled_optimizers = if(version() LIKE 'v1.5.%', 'join_filter_pushdown', current_setting('disabled_optimizers'));
