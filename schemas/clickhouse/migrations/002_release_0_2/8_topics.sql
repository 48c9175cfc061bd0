-- What the user of each candidate wanted, and its embedding.
CREATE TABLE IF NOT EXISTS goldpan.requests (
  trace_key String,
  user_key String,
  configuration UInt32,
  parts UInt32,
  content_hash String,
  version LowCardinality(String),
  timestamp DateTime('UTC'),
  -- The user's words, and what the agent said in between.
  asked String,
  context String,
  request_hash UInt64 MATERIALIZED cityHash64(asked, context),
  -- Signed bytes in base64. Empty where no model has read the request.
  embedding String
) ENGINE = ReplacingMergeTree ORDER BY trace_key
SETTINGS old_parts_lifetime = 10, fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

-- The topic of each candidate. A topic has no row of its own: its centre and its name are made from these rows, so
-- nothing of a candidate is left in a topic once its rows are deleted.
CREATE TABLE IF NOT EXISTS goldpan.topic_members (
  trace_key String,
  user_key String,
  configuration UInt32,
  parts UInt32,
  content_hash String,
  -- The request that was placed, and the version of `requests` that placed it.
  request_hash UInt64,
  version LowCardinality(String),
  -- 0 where no topic fits.
  topic_id UInt32,
  -- The words of the topic's name. One that this request lacks is empty.
  name_words Array(LowCardinality(String))
) ENGINE = ReplacingMergeTree ORDER BY trace_key
SETTINGS old_parts_lifetime = 10, fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;
