-- What each candidate shows of how it failed, if it did. A later label or verdict can make any of them a failure.
CREATE TABLE IF NOT EXISTS goldpan.failure_causes (
  trace_key String,
  user_key String,
  configuration UInt32,
  parts UInt32,
  content_hash String,
  cause_version LowCardinality(String),
  -- The signal that best explains the rest, `crash`, or empty.
  signal LowCardinality(String),
  -- The signal is the user's reaction, which does not say what the agent did.
  is_symptom Bool,
  tool LowCardinality(String),
  -- Without its variable parts.
  error String,
  -- The index of the message that shows it, or -1.
  message Int32,
  -- The last tool whose name says that it changes something, or else one that hands over to a person.
  changing_tool LowCardinality(String),
  -- That tool, or else the last one that was called.
  last_tool LowCardinality(String),
  complaint String
) ENGINE = ReplacingMergeTree ORDER BY trace_key
SETTINGS old_parts_lifetime = 10, fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

-- A pattern has no row of its own. It is its members, so it goes when the last of them is erased or expires.
CREATE TABLE IF NOT EXISTS goldpan.pattern_members (
  trace_key String,
  user_key String,
  configuration UInt32,
  parts UInt32,
  content_hash String,
  -- Before merges. Empty for a candidate that has left its pattern.
  pattern_id String,
  -- What the members share: signal, judge, complaint, mode, topic or request.
  basis LowCardinality(String),
  signal LowCardinality(String),
  tool LowCardinality(String),
  message Int32,
  -- Made from this candidate's words alone. The commonest is the pattern's.
  title String,
  -- The pattern is one topic's.
  by_topic Bool,
  -- It would not be in this pattern without a reviewer's or the judge's verdict.
  by_verdict Bool
) ENGINE = ReplacingMergeTree ORDER BY trace_key
SETTINGS old_parts_lifetime = 10, fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

-- What people decided about a pattern. The last row written holds.
CREATE TABLE IF NOT EXISTS goldpan.pattern_edits (
  pattern_id String,
  -- open, muted or resolved
  state LowCardinality(String),
  failure_mode String,
  -- Always a pattern that is not merged itself, or empty.
  merged_into String,
  -- Epoch milliseconds: when it was resolved, and the time of the newest trace then.
  resolved_at Int64,
  resolved_after Int64
) ENGINE = ReplacingMergeTree ORDER BY pattern_id
SETTINGS old_parts_lifetime = 10, fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

CREATE TABLE IF NOT EXISTS goldpan.pattern_titles (
  pattern_id String,
  -- person or model
  written_by LowCardinality(String),
  -- Filtered. Empty takes the title away.
  title String,
  -- The candidates that a model read. Its title goes when any of them does.
  trace_keys Array(String)
) ENGINE = ReplacingMergeTree ORDER BY (pattern_id, written_by)
SETTINGS old_parts_lifetime = 10, fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;
