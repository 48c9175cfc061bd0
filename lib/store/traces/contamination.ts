import type { ContaminationCheck, Revision } from '../../domain/flow.ts';
import type { Message } from '../../domain/trace.ts';
import { type Database, insertRows, literal, rowPages } from '../connection/database.ts';

interface CheckedTrace extends Revision {
  readonly trace_key: string;
  readonly user_key: string;
}

export function insertChecks(
  database: Database,
  checks: readonly (CheckedTrace & ContaminationCheck)[],
): Promise<void> {
  return insertRows(database, 'goldpan.contamination', checks);
}

const CHECKED_REVISION = 'trace_key, configuration, parts, content_hash';

/** Candidates whose latest check, if any, was of another revision or corpus, with their user's messages alone. */
export async function* uncheckedCandidates(
  database: Database,
  corpusVersion: string,
): AsyncGenerator<(CheckedTrace & { messages: Message[] })[]> {
  const unchecked = `goldpan.traces FINAL WHERE sampled AND NOT expired AND (${CHECKED_REVISION}) NOT IN
    (SELECT ${CHECKED_REVISION} FROM goldpan.contamination FINAL WHERE corpus_version = ${literal(corpusVersion)})`;
  // Usually there are none, and finding that out reads no trace's text.
  if ((await database.rows(`SELECT 1 FROM ${unchecked} LIMIT 1`)).length === 0) return;
  const query = `
    SELECT ${CHECKED_REVISION}, user_key,
      arrayFilter(message -> JSONExtractString(message, 'role') = 'user', JSONExtractArrayRaw(trace, 'messages')) AS said
    FROM ${unchecked}`;
  for await (const page of rowPages<CheckedTrace & { said: string[] }>(database, query)) {
    yield page.map(({ said, ...keys }) => ({ ...keys, messages: said.map((message) => JSON.parse(message)) }));
  }
}
