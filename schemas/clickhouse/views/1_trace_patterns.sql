-- The members of each pattern, after merges. `own_id` is the pattern that a member was put in.
CREATE OR REPLACE VIEW goldpan.trace_patterns AS
SELECT trace_key, if(merged_into = '', own_id, merged_into) AS pattern_id, own_id,
  basis, signal, tool, message, title, by_topic, by_verdict
FROM (
  SELECT * EXCEPT (pattern_id), m.pattern_id AS own_id FROM goldpan.pattern_members AS m FINAL WHERE own_id != ''
) AS members
LEFT ANY JOIN (
  SELECT e.pattern_id AS own_id, merged_into FROM goldpan.pattern_edits AS e FINAL WHERE merged_into != ''
) AS merges USING own_id;
