-- All that stands in a candidate beside the user's words: model, prompt, answers, calls, results, retrieved text and
-- error, without call ids and the tags of pseudonyms. A verdict on one candidate holds for another only if this is equal.
-- The engine derives it, so earlier rows and restored ones have it too.
ALTER TABLE goldpan.traces ADD COLUMN IF NOT EXISTS response_key UInt64 MATERIALIZED if(trace = '', 0, cityHash64(
  model,
  prompt_version,
  replaceRegexpAll(toString((
    arrayFilter(m -> m.1 != 'user', (JSONExtract(trace, 'Tuple(
      messages Array(Tuple(role String, content String, tool_calls Array(Tuple(function Tuple(name String, arguments String))))),
      error Tuple(type String, message String),
      retrievals Array(Tuple(documents Array(Tuple(id String, text String)))))') AS response).1),
    response.2,
    response.3
  )), '_[bcdfghjklmnpqrstvwxz]{10,20}', ''),
  -- An account or a number that the agent gives out, and that the user did not supply, makes another answer.
  arrayExcept(
    arrayFilter(value -> NOT startsWith(value, 'NAME_'), extractAll(
      arrayStringConcat(arrayMap(m -> if(m.1 = 'assistant', m.2, ''), response.1), ' '), '[A-Z]+_[bcdfghjklmnpqrstvwxz]{10}')),
    extractAll(arrayStringConcat(arrayMap(m -> if(m.1 = 'user', m.2, ''), response.1), ' '), '[A-Z]+_[bcdfghjklmnpqrstvwxz]{10}')
  )
));

ALTER TABLE goldpan.traces MATERIALIZE COLUMN response_key;

ALTER TABLE goldpan.case_revisions
  ADD COLUMN IF NOT EXISTS agent String MATERIALIZED JSONExtractString(content, 'origin', 'agent'),
  -- How many messages the case's trace had when the case was first saved, or 0 where that is not known.
  ADD COLUMN IF NOT EXISTS judged_messages UInt32 DEFAULT 0;

ALTER TABLE goldpan.case_revisions MATERIALIZE COLUMN agent;

-- The candidate as the reviewer saw it, since a late part can change it. Empty and 0 in the labels of 0.1.0.
ALTER TABLE goldpan.label_revisions
  ADD COLUMN IF NOT EXISTS judged_stratum LowCardinality(String) DEFAULT '',
  ADD COLUMN IF NOT EXISTS judged_messages UInt32 DEFAULT 0;
