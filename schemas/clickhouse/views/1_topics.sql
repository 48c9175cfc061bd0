-- A word stays in a topic's name for as long as one of its members says it.
CREATE OR REPLACE VIEW goldpan.topics AS
WITH arrayStringConcat(arrayFilter(word -> word != '', words), ' ') AS said
SELECT topic_id, if(said = '', concat('topic ', toString(topic_id)), said) AS name,
  maxForEach(CAST(name_words, 'Array(String)')) AS words, count() AS candidates
FROM goldpan.topic_members FINAL WHERE topic_id != 0 GROUP BY topic_id;

CREATE OR REPLACE VIEW goldpan.found_topics AS
SELECT trace_key, topic_id, name AS found_topic
FROM (SELECT trace_key, topic_id FROM goldpan.topic_members FINAL WHERE topic_id != 0) AS members
INNER JOIN goldpan.topics AS topics USING topic_id;
