-- A user key with a hint is a bar: whatever mentions the person is dropped too. Without a hint, only their own traces are.
ALTER TABLE goldpan.tombstones
  -- How far a search for the identifier must read: its bytes, rounded up, and the spaces in it.
  -- The defaults serve the bars of 0.1.0, which did not record these.
  ADD COLUMN IF NOT EXISTS reach UInt16 DEFAULT 128,
  ADD COLUMN IF NOT EXISTS gaps UInt16 DEFAULT 2,
  -- The operator saw how far the mentions reach, and chose to erase them.
  ADD COLUMN IF NOT EXISTS chosen Bool DEFAULT false,
  -- For a trace that a bar dropped on arrival, that bar's key. The tombstone goes when the bar is lifted.
  ADD COLUMN IF NOT EXISTS mention_of String DEFAULT '';
