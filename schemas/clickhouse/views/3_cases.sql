CREATE OR REPLACE VIEW goldpan.cases AS
SELECT
  case_id, revision, hash, status,
  JSONExtractString(content, 'failure_mode') AS failure_mode,
  JSONExtractString(content, 'severity') AS severity,
  JSONExtractString(content, 'tier') AS tier,
  JSONExtract(content, 'tags', 'Array(String)') AS tags,
  JSONExtractString(content, 'origin', 'source') AS source,
  JSONExtractString(content, 'origin', 'reviewed_by') AS reviewed_by,
  coalesce(parseDateTime64BestEffortOrNull(JSONExtractString(content, 'origin', 'reviewed_at'), 3, 'UTC'), ready_at)
    AS labelled_at,
  JSONExtractString(content, 'origin', 'policy') AS policy,
  JSONExtractString(content, 'origin', 'policy_version') AS policy_version,
  JSONExtractString(content, 'origin', 'trace_id') AS trace_id,
  trace_key, user_key, saved_at, saved_by, content
FROM goldpan.case_revisions FINAL
INNER JOIN (
  SELECT case_id, max(revision) AS revision, minOrNullIf(saved_at, status = 'ready') AS ready_at
  FROM goldpan.case_revisions GROUP BY case_id
) AS latest USING (case_id, revision);

CREATE OR REPLACE VIEW goldpan.dataset_cases AS
SELECT dataset, version, member.id AS case_id, member.revision AS revision, member.hash AS hash,
  member.id IN (SELECT case_id FROM goldpan.erased_cases)
    OR member.hash IN (SELECT hash FROM goldpan.erased_revisions) AS erased
FROM goldpan.versions FINAL ARRAY JOIN members AS member;

CREATE OR REPLACE VIEW goldpan.dataset_versions AS
SELECT dataset, version, job, hash, frozen_at, frozen_by, note, corpus_version, paraphrases_checked,
  arrayCount(
    one -> one.id IN (SELECT case_id FROM goldpan.erased_cases) OR one.hash IN (SELECT hash FROM goldpan.erased_revisions),
    members
  ) AS erased,
  length(members) - erased AS cases,
  toBool(erased > 0) AS amended,
  changelog
FROM goldpan.versions FINAL;
