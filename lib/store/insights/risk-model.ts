// The model of failure that is in use, and the risks that it gave. Neither outlives what it was learned from.
import { asBuffer } from '../../domain/collections.ts';
import { type Database, insertRows } from '../connection/database.ts';
import { dropReplacedRows, mutate, purgeOldParts } from '../connection/mutate.ts';
import { type Changes, changesOf } from '../derived.ts';

export interface StoredModel {
  readonly version: string;
  readonly bytes: Uint8Array;
}

interface Source {
  readonly trace_key: string;
  readonly filter_version: string;
}

export const LEARNED_RISKS = { table: 'goldpan.learned_risks', versionColumn: 'risk_version' } as const;

export function learningChanges(database: Database): Promise<Changes> {
  return changesOf(database, ['traces', 'label_revisions', 'risk_model', 'learned_risks']);
}

export async function modelVersion(database: Database): Promise<string | undefined> {
  return (await database.rows<{ version: string }>('SELECT version FROM goldpan.risk_model FINAL'))[0]?.version;
}

export async function readModel(database: Database): Promise<StoredModel | undefined> {
  const [row] = await database.rows<{ version: string; model_base64: string }>(
    'SELECT version, model_base64 FROM goldpan.risk_model FINAL',
  );
  return row && { version: row.version, bytes: Buffer.from(row.model_base64, 'base64') };
}

export async function writeModel(database: Database, model: StoredModel, sources: readonly Source[]): Promise<void> {
  await insertRows(database, 'goldpan.risk_model', [
    {
      version: model.version,
      source_keys: sources.map(({ trace_key }) => trace_key),
      source_filters: sources.map(({ filter_version }) => filter_version),
      model_base64: asBuffer(model.bytes).toString('base64'),
    },
  ]);
  await dropReplacedRows(database, 'goldpan.risk_model');
  // An erasure that came during the training has not seen this model.
  await dropOutdatedModel(database);
}

const hasRows = async (database: Database, table: string, where = '1'): Promise<boolean> =>
  (await database.rows(`SELECT 1 FROM ${table} WHERE ${where} LIMIT 1`)).length > 0;

export const hasLearnedRisks = (database: Database): Promise<boolean> => hasRows(database, LEARNED_RISKS.table);

async function deleteAll(database: Database, table: string, where = '1'): Promise<void> {
  if (!(await hasRows(database, table, where))) return;
  await mutate(database, table, `DELETE WHERE ${where}`);
  await purgeOldParts(database);
}

/** Every candidate has the signals' risk again. The risks go first, so that after a kill the model is still due to go. */
export async function unlearn(database: Database): Promise<void> {
  await deleteAll(database, LEARNED_RISKS.table);
  await deleteAll(database, 'goldpan.risk_model');
}

/** For an erasure. What the risks of an earlier model were learned from is no longer known, so they go too. */
export async function forgetLearning(database: Database): Promise<void> {
  await dropOutdatedModel(database);
  await deleteAll(database, LEARNED_RISKS.table, 'risk_version NOT IN (SELECT version FROM goldpan.risk_model)');
}

/** One training at a time in a store. */
export const whileTraining = <Result>(database: Database, work: () => Promise<Result>): Promise<Result> =>
  database.exclusive('risk training', work);

/** For when text has been taken out of candidates. A training that is under way may have read it, so this waits. */
export function dropModel(database: Database): Promise<void> {
  return whileTraining(database, () => deleteAll(database, 'goldpan.risk_model'));
}

const SOURCES =
  'SELECT trace_key, filter FROM goldpan.risk_model ARRAY JOIN source_keys AS trace_key, source_filters AS filter';

/**
 * Takes the model off the disk if a candidate that it was made from has been erased, has expired or has met another
 * filter. After an erasure its risks go too. Otherwise they order the queue until the next model has scored it.
 * Gives whether it went.
 */
export async function dropOutdatedModel(database: Database): Promise<boolean> {
  if ((await modelVersion(database)) === undefined) return false;
  const [sources] = await database.rows<{ erased: number; changed: number }>(
    `SELECT countIf(trace_key IN (SELECT key FROM goldpan.tombstones)) AS erased,
       countIf((trace_key, filter) NOT IN (
         SELECT trace_key, toString(filter_version) FROM goldpan.traces FINAL
         WHERE trace_key IN (SELECT trace_key FROM (${SOURCES})) AND sampled AND NOT expired)) AS changed
     FROM (${SOURCES})`,
  );
  if (sources?.erased) await unlearn(database);
  else if (sources?.changed) {
    // Reasons may quote words that a stricter filter has removed since.
    const current = 'SELECT trace_key, configuration FROM goldpan.traces FINAL WHERE sampled';
    await deleteAll(database, LEARNED_RISKS.table, `(trace_key, configuration) NOT IN (${current})`);
    await deleteAll(database, 'goldpan.risk_model');
  }
  return Boolean(sources?.erased || sources?.changed);
}
