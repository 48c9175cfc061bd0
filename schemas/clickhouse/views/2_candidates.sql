-- Drawn by the trace's id alone, so that stores agree, and a higher rate only adds traces. One that has a case stays out.
CREATE OR REPLACE VIEW goldpan.holdout_traces AS
WITH sipHash64(toUInt64(5), trace_id) AS draw
SELECT DISTINCT trace_key FROM goldpan.traces
WHERE sampled
  AND (draw % 50 + draw / exp2(64)) / 50 < (
    SELECT coalesce(any(toFloat64OrNull(value)), 0.02) FROM goldpan.state FINAL WHERE name = 'curation.holdout_rate'
  )
  AND trace_key NOT IN (SELECT trace_key FROM goldpan.case_revisions);

-- A case covers what its reviewer judged: repeats of the conversation that it was cut from, with the same response.
-- It also covers a conversation that ends where the case does and has no sign of trouble. This includes the holdout.
CREATE OR REPLACE VIEW goldpan.covered_traces AS
WITH ready AS (
  SELECT case_id, input_key, agent, judged_messages, trace_key AS source
  FROM (
    SELECT case_id, status, input_key, agent, judged_messages, trace_key FROM goldpan.case_revisions
    ORDER BY revision DESC, saved_at DESC LIMIT 1 BY case_id
  )
  WHERE status = 'ready' AND input_key != 0
)
-- Of several cases, the one that shares the most turns.
SELECT trace_key, argMin(case_id, (-turn, case_id)) AS case_id
FROM (
  SELECT trace_key, agent, stratum, input_keys[-1] AS last_key, response_key FROM goldpan.traces FINAL
  WHERE notEmpty(input_keys)
) AS t
INNER JOIN (
  -- A response key of 0 stands for any response.
  SELECT case_id, agent, input_key AS last_key, toUInt64(0) AS response_key, toInt64(4294967295) AS turn FROM ready
  UNION ALL
  SELECT case_id, cut.agent, cut.input_keys[-1], cut.response_key, toInt64(indexOf(cut.input_keys, input_key)) AS turn
  FROM ready INNER JOIN (
    SELECT trace_key, toString(agent) AS agent, input_keys, response_key, message_count FROM goldpan.traces FINAL
    WHERE trace_key IN (SELECT trace_key FROM goldpan.case_revisions)
  ) AS cut ON cut.trace_key = ready.source
  WHERE turn > 0 AND (judged_messages = 0 OR message_count <= judged_messages)
) AS judged ON t.last_key = judged.last_key
WHERE (judged.agent = '' OR judged.agent = t.agent)
  AND if(judged.response_key = 0, stratum IN ('success', 'unknown'), judged.response_key = t.response_key)
GROUP BY trace_key;

-- Within one cluster and stratum, the first candidate to arrive stands for the rest. So that no new failure hides
-- behind an old one, it does not stand for a failure of another model or prompt, nor for what was not judged with it.
CREATE OR REPLACE VIEW goldpan.candidates AS
WITH judged AS (
  SELECT cityHash64(cluster_id, response_key) FROM goldpan.traces FINAL
  WHERE trace_key IN (
    SELECT trace_key FROM goldpan.label_revisions GROUP BY trace_key HAVING argMax(verdict, (revision, labelled_at)) != ''
    UNION ALL SELECT trace_key FROM goldpan.case_revisions
  )
)
SELECT
  t.trace_id AS trace_id, t.trace_key AS trace_key, t.user_key AS user_key, timestamp, arrived_at,
  agent, topic, model, prompt_version, outcome, confidence,
  t.stratum AS stratum, sampling_rule, inclusion_probability, filter_version,
  message_count, user_turns, input_length, tool_calls, tools, signals, session_key,
  -- A learned risk holds for the trace as it was scored, so it lapses when a late part arrives.
  if(learned.parts = t.parts AND learned.content_hash = t.content_hash, learned.risk, t.risk) AS risk,
  t.cluster_id AS cluster_id,
  if(clusters.first.1 = t.trace_key, '', clusters.first.2) AS duplicate_of,
  greatest(clusters.size, 1) AS cluster_size,
  if(holdout, '', covers.case_id) AS covered_by,
  toBool(t.trace_key IN (SELECT trace_key FROM goldpan.holdout_traces)) AS holdout,
  marks.sources AS contaminated_by,
  patterns.pattern_id AS pattern_id,
  found.found_topic AS found_topic,
  privacy_hits, privacy_scanned, trace, response_key
FROM goldpan.traces AS t FINAL
LEFT ANY JOIN (
  SELECT trace_key, first, size FROM (
    SELECT trace_key, count() OVER (PARTITION BY cluster_id, stratum) AS size,
      argMin((trace_key, trace_id), (arrived_at, trace_key)) OVER (
        PARTITION BY cluster_id, stratum, cityHash64(cluster_id, response_key) IN judged,
          if(stratum IN ('success', 'unknown'), 0, cityHash64(model, prompt_version))
      ) AS first
    FROM goldpan.traces FINAL
    WHERE sampled AND NOT expired AND cluster_id != ''
  )
  WHERE size > 1
) AS clusters ON t.trace_key = clusters.trace_key
LEFT ANY JOIN (
  SELECT trace_key, sources FROM goldpan.contamination FINAL WHERE notEmpty(sources)
) AS marks ON t.trace_key = marks.trace_key
LEFT ANY JOIN (SELECT trace_key, pattern_id FROM goldpan.trace_patterns) AS patterns ON t.trace_key = patterns.trace_key
LEFT ANY JOIN goldpan.found_topics AS found ON t.trace_key = found.trace_key
LEFT ANY JOIN (
  SELECT trace_key, parts, content_hash, risk FROM goldpan.learned_risks FINAL
) AS learned ON t.trace_key = learned.trace_key
LEFT ANY JOIN goldpan.covered_traces AS covers ON t.trace_key = covers.trace_key
WHERE sampled AND NOT expired;
