import type { Database } from '../connection/database.ts';
import { rowPages } from '../connection/pages.ts';

export interface ResultText {
  readonly id: string;
  readonly case_id: string;
  readonly [column: string]: unknown;
}

/** Every column of the stored results that holds text from a case, an agent or a judge. */
export async function* resultTextPages(database: Database): AsyncGenerator<ResultText[]> {
  yield* rowPages<ResultText>(
    database,
    `SELECT concat(run_id, '/', case_id, '/', toString(trial)) AS id, case_id,
       error, trajectory, judgements.detail AS judgements
     FROM goldpan.stored_trials FINAL`,
  );
  yield* rowPages<ResultText>(
    database,
    `SELECT concat(run_id, '/', case_id) AS id, case_id, reason, input FROM goldpan.stored_verdicts FINAL`,
  );
}

/** Every revision, since a frozen version may hold an earlier one. `content` is JSON. */
export function caseTextPages(database: Database): AsyncGenerator<{ id: string; content: string }[]> {
  return rowPages(
    database,
    `SELECT concat(case_id, '@', toString(revision)) AS id, content FROM goldpan.case_revisions FINAL`,
  );
}
