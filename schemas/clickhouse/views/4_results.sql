-- A run from before an erasure says so too.
CREATE OR REPLACE VIEW goldpan.runs AS
SELECT
  r.* EXCEPT (revision, amended),
  toBool(r.amended OR dataset_hash IN (SELECT v.hash FROM goldpan.dataset_versions AS v WHERE v.amended)) AS amended
FROM goldpan.stored_runs AS r FINAL;

CREATE OR REPLACE VIEW goldpan.verdicts AS
SELECT r.dataset_version AS dataset_version, system_version, judge_version, v.* EXCEPT (revision, identity_keys, test_hash), test_hash
FROM goldpan.stored_verdicts AS v FINAL
LEFT ANY JOIN goldpan.runs AS r USING run_id;

CREATE OR REPLACE VIEW goldpan.results AS
SELECT
  t.dataset_version AS dataset_version, t.system_version AS system_version, run_id, case_id, trial,
  judge_version, model, prompt_version, retrieval_version, pipeline_version,
  fromUnixTimestamp64Micro(toInt64(revision), 'UTC') AS finished_at,
  trace_key, status, error, latency_ms, tokens, trajectory, judgements
FROM goldpan.stored_trials AS t FINAL
LEFT ANY JOIN goldpan.runs AS r USING run_id;

CREATE OR REPLACE VIEW goldpan.judgements AS
SELECT
  dataset_version, system_version, run_id, case_id, trial, j.assertion AS assertion, j.kind AS kind,
  j.status AS status, j.score AS score, judge_version, j.rubric_version AS rubric_version, j.detail AS detail
FROM goldpan.results
ARRAY JOIN judgements AS j;
