import { UsageError } from '../../lib/domain/errors.ts';
import { tryJson } from '../../lib/domain/json.ts';
import { MEGABYTE } from '../../lib/domain/limits.ts';
import { type Run, type RunSummary, runSchema } from '../../lib/domain/run.ts';
import { readTextFile } from '../../lib/formats/files/sources.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { listRuns } from '../../lib/store/curation/results.ts';

/** Just under the longest text that Node.js can hold. */
const MAX_RUN_BYTES = 500 * MEGABYTE;

/** By its id, or by a beginning that no other id has. */
export async function findStoredRun(database: Database, id: string): Promise<RunSummary> {
  const [run, another] = id === '' ? [] : await listRuns(database, { id, limit: 2 });
  if (!run) throw new UsageError(`There is no run ${id}. \`goldpan runs\` lists the stored ones.`);
  if (another) throw new UsageError(`More than one run's id begins with ${id}.`);
  return run;
}

export async function readRunFile(path: string): Promise<Run> {
  const parsed = runSchema.safeParse(tryJson(await readTextFile(path, MAX_RUN_BYTES)));
  if (parsed.success) return parsed.data;
  const field = parsed.error.issues[0]?.path.join('.');
  const cause = field ? `\`${field}\` is missing or wrong` : 'it is not a whole JSON object in UTF-8';
  throw new UsageError(`${path} is not a file from \`goldpan run --out\`: ${cause}.`);
}
