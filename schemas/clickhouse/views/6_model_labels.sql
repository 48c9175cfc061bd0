-- A verdict holds for the trace as the model read it, so it lapses after a late part or a replay under new rules.
CREATE OR REPLACE VIEW goldpan.model_labels AS
SELECT trace_id, trace_key, 'model' AS labelled_by, judge_version, verdict, failure_mode, reason, problem, attempts,
  judged_at
FROM goldpan.judge_verdicts AS verdicts FINAL
INNER JOIN (
  SELECT trace_key, trace_id, configuration, parts, content_hash FROM goldpan.traces FINAL
  WHERE trace_key IN (SELECT trace_key FROM goldpan.judge_verdicts) AND sampled AND NOT expired
) AS judged USING (trace_key, configuration, parts, content_hash);
