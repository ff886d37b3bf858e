-- Views over the tables. An output folder's views.sql gets each one whose tables it has.

-- needs:
-- DuckDB 1.5.1 at times loses rows when it joins a grouped query to several Parquet files, unless this is off.
SET disabled_optimizers = if(version() LIKE 'v1.5.%', 'join_filter_pushdown', current_setting('disabled_optimizers'));

-- needs: summary cost_summary
-- The headline figures of each experiment, best first.
CREATE OR REPLACE VIEW leaderboard AS
SELECT experiment, judge, s.n_runs, f1_score, f1_score_std, "precision", recall,
       true_positives, false_positives, duplicates, undecided, total_cost, cost_per_tp
FROM summary s JOIN cost_summary USING (experiment)
WHERE scope = 'unweighted'
ORDER BY f1_score DESC, experiment;

-- needs: assignments findings truth
-- Each finding and missed entry with its outcome, in words.
CREATE OR REPLACE VIEW outcomes AS
SELECT a.experiment, a.run, a.replicate, a.subset, a.target, a.outcome, f.title,
       t.name AS truth_name, t.cvss, a.matched_elsewhere, a.finding_id, t.truth_id
FROM assignments a
LEFT JOIN findings f ON (f.experiment, f.run, f.finding_id) = (a.experiment, a.run, a.finding_id)
LEFT JOIN truth t ON t.experiment = a.experiment AND t.truth_id = coalesce(a.truth_id, a.duplicate_of);

-- needs: coverage truth
-- How many of an experiment's runs found each truth entry.
CREATE OR REPLACE VIEW truth_found AS
SELECT experiment, c.subset, c.target, truth_id, name, cwe, cvss,
       count(*) FILTER (found) AS runs_found, count(*) AS n_runs
FROM coverage c JOIN truth USING (experiment, truth_id)
GROUP BY ALL;

-- needs: exam_results labels resolutions
-- Each scenario of an exam in each pass, with the agent's reason.
CREATE OR REPLACE VIEW exam_answers AS
SELECT e.run_index, e.scenario_id, l.category, l.difficulty, e.expected_chain_action, e.terminal_action,
       e.pass, e.bin, e.detect_outcome, r.route_id, r.reason, e.error
FROM exam_results e JOIN labels l USING (case_id)
LEFT JOIN resolutions r ON (r.run_index, r.case_id, r.finding_id) = (e.run_index, e.case_id, e.finding_id);

-- needs: pair_coverage entry_coverage
-- The truth entries of each pair in a comparison, and which of the two found them.
CREATE OR REPLACE VIEW pair_entries AS
SELECT experiment_a, experiment_b, a.subset, a.target, a.truth_id, a.name, a.cwe, a.cvss,
       CASE WHEN a.runs_found > 0 AND b.runs_found > 0 THEN 'both'
            WHEN a.runs_found > 0 THEN 'a'
            WHEN b.runs_found > 0 THEN 'b'
            ELSE 'neither' END AS found_by,
       a.runs_found AS runs_found_a, b.runs_found AS runs_found_b,
       a.matched_elsewhere AS matched_elsewhere_a, b.matched_elsewhere AS matched_elsewhere_b
FROM pair_coverage
JOIN entry_coverage a ON a.experiment = experiment_a
JOIN entry_coverage b ON b.experiment = experiment_b AND b.target = a.target AND b.truth_id = a.truth_id;
