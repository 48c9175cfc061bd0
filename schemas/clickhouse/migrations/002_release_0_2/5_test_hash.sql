-- Empty in the runs of 0.1.0, whose cases compare by `case_hash` alone.
ALTER TABLE goldpan.stored_verdicts ADD COLUMN IF NOT EXISTS test_hash String AFTER case_hash;
