-- Views over the tables. An output folder's views.sql gets each one whose tables it has.

-- needs:
-- DuckDB 1.5.1 at times loses rows when it joins a grouped query to several Parquet files, unless this is off.
SET disabled_optimizers = if(version() LIKE 'v1.5.%', 'join_filter_pushdown', current_setting('disabled_optimizers'));

-- needs: summary cost_summary targets
-- The headline figures of each experiment, best first. differs_in says what sets a row apart from most others.
CREATE OR REPLACE VIEW leaderboard AS
WITH scored AS (
  -- The last line stands in for columns that older tables lack.
  SELECT *, coalesce(scoring, '') AS rules, coalesce(judge_identity, '') AS whole_judge FROM (
    FROM summary WHERE scope = 'unweighted'
    UNION ALL BY NAME SELECT '' AS scoring, '' AS judge_identity, 0::DOUBLE AS f2_score, 0::DOUBLE AS f3_score, 0::BIGINT AS failed_attempts WHERE false)
  JOIN (SELECT experiment, list((subset, target, weight) ORDER BY target)::VARCHAR AS target_list FROM targets GROUP BY experiment) USING (experiment)
), usual AS (
  SELECT judge, whole_judge, truth_digest, target_list, rules FROM scored GROUP BY ALL ORDER BY min(whole_judge) = '', count(*) DESC, min(experiment) LIMIT 1
)
SELECT experiment, s.judge, s.n_runs, f1_score, f1_score_std, "precision", recall,
       true_positives, false_positives, duplicates, undecided, total_cost, cost_per_tp, f05_score, f2_score, f3_score,
       failed_attempts, missing_targets,
       nullif(concat_ws(', ',
         -- The first release recorded only a judge's name, and its offline judge was another.
         if(s.judge <> u.judge OR s.whole_judge <> u.whole_judge AND (s.whole_judge <> '' OR s.judge = 'offline'), 'judge', NULL),
         if(s.truth_digest <> u.truth_digest, 'truth', NULL),
         if(s.target_list <> u.target_list, 'targets', NULL), if(s.rules <> u.rules, 'scoring', NULL)), '') AS differs_in
FROM scored s JOIN (SELECT experiment, total_cost, cost_per_tp FROM cost_summary) USING (experiment), usual u
ORDER BY CASE regexp_extract(u.rules, 'rank_by=(\w+)', 1)
           WHEN 'f05' THEN f05_score WHEN 'f2' THEN f2_score WHEN 'f3' THEN f3_score
           WHEN 'recall' THEN recall WHEN 'precision' THEN "precision" ELSE f1_score END DESC, experiment;

-- needs: summary cost_summary targets factors
-- The leaderboard with a column for each factor. A view cannot pivot on its data, so the query is written first.
-- Spellings of one key, such as Agent and agent, share the column of the most common.
SET VARIABLE assay_sweep = (
  SELECT 'SELECT * FROM leaderboard LEFT JOIN (SELECT experiment' || coalesce(string_agg(printf(
           ', any_value(value) FILTER (name IN (%s)) AS "%s"', spellings, replace(name, '"', '""')), '' ORDER BY name), '')
         || ' FROM factors GROUP BY experiment) USING (experiment)'
  FROM (SELECT first(name ORDER BY uses DESC, name DESC) AS name, string_agg('''' || replace(name, '''', '''''') || '''', ', ') AS spellings
        FROM (SELECT name, count(*) AS uses FROM factors GROUP BY name) f GROUP BY regexp_replace(lower(f.name), '[ _-]', '', 'g')));
CREATE OR REPLACE VIEW sweep AS FROM query(getvariable('assay_sweep'));

-- needs: assignments findings truth
-- Each finding and missed entry with its outcome, in words.
CREATE OR REPLACE VIEW outcomes AS
SELECT a.experiment, a.run, a.replicate, a.subset, a.target, a.outcome, f.title,
       t.name AS truth_name, t.cvss, a.matched_elsewhere, a.finding_id, t.truth_id
FROM assignments a
LEFT JOIN findings f ON (f.experiment, f.run, f.finding_id) = (a.experiment, a.run, a.finding_id)
LEFT JOIN truth t ON t.experiment = a.experiment AND t.truth_id = coalesce(a.truth_id, a.duplicate_of);

-- needs: coverage truth
-- How many of an experiment's runs were credited with each truth entry, and how many described it at all.
CREATE OR REPLACE VIEW truth_found AS
SELECT experiment, c.subset, c.target, truth_id, name, cwe, cvss,
       count(*) FILTER (found) AS runs_found, count(*) AS n_runs,
       count(*) FILTER (found OR matched_elsewhere) AS runs_described
FROM coverage c JOIN truth USING (experiment, truth_id)
GROUP BY ALL;

-- needs: coverage truth summary cost_summary targets
-- What to expect of one run of each of two tools, and of two runs of one tool (NULL if it has run only once).
CREATE OR REPLACE VIEW run_together AS
WITH pairs AS (
  SELECT a.experiment AS experiment_a, b.experiment AS experiment_b,
         sum(1 - (1 - a.runs_found / a.n_runs) * if(a.experiment = b.experiment,
               (a.n_runs - a.runs_found - 1) / nullif(a.n_runs - 1, 0), 1 - b.runs_found / b.n_runs)) AS entries
  FROM truth_found a JOIN truth_found b ON (a.target, a.truth_id) = (b.target, b.truth_id) AND a.experiment <= b.experiment
  GROUP BY ALL
)
SELECT pairs.*, a.false_positives + b.false_positives AS false_positives, a.total_cost + b.total_cost AS total_cost,
       coalesce(a.differs_in, b.differs_in) AS differs_in
FROM pairs JOIN leaderboard a ON a.experiment = experiment_a JOIN leaderboard b ON b.experiment = experiment_b
ORDER BY entries DESC NULLS LAST, experiment_a, experiment_b;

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
