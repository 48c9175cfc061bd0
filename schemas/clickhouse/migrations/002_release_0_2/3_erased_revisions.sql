-- The hashes of case revisions that held a flagged value. Each is gone, and a version that had it is amended.
-- Unlike an erased case, the case lives on without the value. Permanent, like the tombstones.
CREATE TABLE IF NOT EXISTS goldpan.erased_revisions (
  hash String,
  erased_at DateTime64(3, 'UTC') DEFAULT now64(3)
) ENGINE = ReplacingMergeTree ORDER BY hash
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;
