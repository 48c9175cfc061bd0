CREATE OR REPLACE VIEW goldpan.labels AS
SELECT * FROM (
  SELECT trace_id, trace_key, verdict, failure_mode, reason, case_id, reviewer, labelled_at, revision,
    judged_stratum, judged_messages
  FROM goldpan.label_revisions ORDER BY revision DESC, labelled_at DESC LIMIT 1 BY trace_key
)
WHERE verdict != '';
