-- The revision held a tool result from a trace that is erased, so its trials may quote that result.
ALTER TABLE goldpan.erased_revisions ADD COLUMN IF NOT EXISTS held_copy Bool DEFAULT false;
