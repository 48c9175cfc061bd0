-- Which rules of `lib/similarity` made a signature. While any is from earlier rules, the clusters are due to be made again.
ALTER TABLE goldpan.signatures ADD COLUMN IF NOT EXISTS rules UInt8 DEFAULT 1;
