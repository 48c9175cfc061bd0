-- Which traces and which feedback in the archive name a session id. It holds keyed hashes only, and expires with the
-- archive. Two agents or users can use one session id, so one `session_id_key` may have several conversations.
CREATE TABLE IF NOT EXISTS goldpan_archive.session_members (
  session_id_key String,
  -- Feedback on a session stands in the archive under a trace key of its own.
  trace_key String,
  is_feedback Bool,
  -- Empty for feedback.
  session_key String,
  -- Empty where the record names none.
  agent_key String,
  user_key String,
  -- The trace's own time, in epoch milliseconds.
  time Nullable(Int64),
  complains Bool,
  revision UInt64,
  -- Epoch microseconds.
  arrived_at Int64
) ENGINE = ReplacingMergeTree(revision)
PARTITION BY toYYYYMMDD(fromUnixTimestamp64Micro(arrived_at, 'UTC'))
ORDER BY (session_id_key, trace_key)
SETTINGS index_granularity = 1024, old_parts_lifetime = 10,
  fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;
