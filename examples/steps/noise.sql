-- The false positives that the most experiments share.
SELECT a.target, title, count(DISTINCT experiment) AS experiments
FROM assignments a JOIN findings USING (experiment, run, finding_id)
WHERE outcome = 'fp'
GROUP BY ALL ORDER BY experiments DESC, a.target, title
