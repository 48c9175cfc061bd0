-- `session_parts` says how many of `parts` belong to the trace's conversation: its feedback, and a complaint in it.
ALTER TABLE goldpan.traces
  ADD COLUMN IF NOT EXISTS signals Array(LowCardinality(String)),
  ADD COLUMN IF NOT EXISTS risk Float64,
  ADD COLUMN IF NOT EXISTS session_key String,
  ADD COLUMN IF NOT EXISTS session_parts UInt32;
