ALTER TABLE goldpan.stored_runs
  ADD COLUMN IF NOT EXISTS user_version String,
  ADD COLUMN IF NOT EXISTS judge_check String;

ALTER TABLE goldpan.stored_verdicts ADD COLUMN IF NOT EXISTS pass_rates Map(String, Float64);

-- A person's verdict on one judged assertion of one trial, beside the judge's. It outlives the trial.
CREATE TABLE IF NOT EXISTS goldpan.human_verdicts (
  run_id String,
  case_id String,
  trial UInt32,
  assertion String,
  revision UInt64,
  trace_key String,
  identity_keys Array(String),
  case_hash String,
  judge_version String,
  rubric_version String,
  judge_passed Bool,
  judge_detail String,
  passed Bool,
  reviewed_by String,
  reason String,
  trajectory String
) ENGINE = ReplacingMergeTree(revision) ORDER BY (run_id, case_id, trial, assertion)
SETTINGS old_parts_lifetime = 10, fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;
