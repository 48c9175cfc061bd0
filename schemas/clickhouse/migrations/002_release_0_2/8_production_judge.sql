-- What a model said of a candidate. It stands apart from `label_revisions`, so it can never pose as a person's label.
CREATE TABLE IF NOT EXISTS goldpan.judge_verdicts (
  trace_key String,
  user_key String,
  -- The revision of the trace that was judged.
  configuration UInt32,
  parts UInt32,
  content_hash String,
  judge_version LowCardinality(String),
  -- pass, fail or unsure
  verdict LowCardinality(String),
  failure_mode LowCardinality(String),
  -- One sentence, filtered.
  reason String,
  -- Why the model gave no verdict, or empty. Such a row is `unsure`, and has no reason.
  problem LowCardinality(String),
  attempts UInt8 DEFAULT 1,
  judged_at DateTime64(3, 'UTC') DEFAULT now64(3)
) ENGINE = ReplacingMergeTree ORDER BY trace_key
SETTINGS old_parts_lifetime = 10, fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

-- The requests made to that model. Rows only add up, so replicas cannot overwrite each other's spending.
CREATE TABLE IF NOT EXISTS goldpan.judge_requests (
  day Date,
  requests Int64
) ENGINE = SummingMergeTree ORDER BY day
SETTINGS old_parts_lifetime = 10, fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;
