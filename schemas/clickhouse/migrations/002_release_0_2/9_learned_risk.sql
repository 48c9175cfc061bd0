-- The model in use, if there is one. It holds hashes and weights, and no text.
CREATE TABLE IF NOT EXISTS goldpan.risk_model (
  -- Always 0, so that each model replaces the last.
  slot UInt8 DEFAULT 0,
  version String,
  -- The candidates that it was made from, as they were filtered then. It goes when any of them changes or goes.
  source_keys Array(String),
  source_filters Array(String),
  model_base64 String
) ENGINE = ReplacingMergeTree ORDER BY slot
SETTINGS old_parts_lifetime = 10, fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

CREATE TABLE IF NOT EXISTS goldpan.learned_risks (
  trace_key String,
  user_key String,
  -- The revision of the trace that was scored.
  configuration UInt32,
  parts UInt32,
  content_hash String,
  risk_version LowCardinality(String),
  risk Float64,
  -- Why it is high. They quote no trace but this one.
  reasons Array(String)
) ENGINE = ReplacingMergeTree ORDER BY trace_key
SETTINGS old_parts_lifetime = 10, fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

-- Positive feedback changes no stratum, and finding it would otherwise mean reading every trace.
ALTER TABLE goldpan.traces ADD COLUMN IF NOT EXISTS praised Bool MATERIALIZED if(
  position(trace, '"rating":"positive"') = 0,
  false,
  arrayExists(one -> one.1 = 'positive', JSONExtract(trace, 'feedback', 'Array(Tuple(rating String))'))
);

ALTER TABLE goldpan.traces MATERIALIZE COLUMN praised;
