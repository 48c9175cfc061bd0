-- When the row was written, by the server's clock. Enrichers read on from a high-water mark of it.
-- A backup leaves it out, so restored rows count as new.
ALTER TABLE goldpan.traces
  ADD COLUMN IF NOT EXISTS stored_at DateTime('UTC') MATERIALIZED now(),
  ADD INDEX IF NOT EXISTS by_stored_at stored_at TYPE minmax GRANULARITY 1;

ALTER TABLE goldpan.traces MATERIALIZE COLUMN stored_at;
