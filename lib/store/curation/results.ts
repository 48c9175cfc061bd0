import type { CaseVerdict, ResultRecord, Run, RunSummary, Step, TrialResult } from '../../domain/run.ts';
import { type Database, insertRows } from '../connection/database.ts';
import { mutate } from '../connection/mutate.ts';
import { barredAmong, findErased } from '../erasure/tombstones.ts';
import { erasedCaseIds } from './cases.ts';

/** In this order, so that a run is never seen as finished before its results are there. */
const TABLES = [
  ['trial', 'goldpan.stored_trials'],
  ['verdict', 'goldpan.stored_verdicts'],
  ['run', 'goldpan.stored_runs'],
] as const;

/** Stores all but the records of an erased trace, person or case, and gives those. */
export async function insertResults(database: Database, records: readonly ResultRecord[]): Promise<Set<ResultRecord>> {
  const barred = await barredAmong(database);
  const keysOf = (record: ResultRecord): string[] =>
    record.kind === 'run' ? [] : [record.row.trace_key, ...barred(record.row.identity_keys)];
  const keys = records.flatMap(keysOf).filter(Boolean);
  const erased = keys.length > 0 ? await findErased(database, keys) : new Set();
  const erasedCases = await erasedCaseIds(database);
  const isErased = (record: ResultRecord): boolean =>
    record.kind !== 'run' && (erasedCases.has(record.row.case_id) || keysOf(record).some((key) => erased.has(key)));
  const dropped = new Set(records.filter(isErased));
  for (const [kind, table] of TABLES) {
    const rows = records.flatMap((record) => (record.kind === kind && !dropped.has(record) ? record.row : []));
    await insertRows(database, table, rows);
  }
  return dropped;
}

interface RunFilter {
  readonly dataset?: string | undefined;
  readonly setupHash?: string;
  /** The whole id, or its beginning. */
  readonly id?: string;
  readonly limit?: number;
}

/** Newest first. */
export function listRuns(database: Database, filter: RunFilter = {}): Promise<RunSummary[]> {
  const { dataset = '', setupHash = '', id = '', limit = 1000 } = filter;
  return database.rows(
    `SELECT * FROM goldpan.runs
     WHERE {dataset:String} IN ('', dataset) AND {setupHash:String} IN ('', setup_hash) AND startsWith(run_id, {id:String})
     ORDER BY started_at DESC LIMIT {limit:UInt32}`,
    { dataset, setupHash, id, limit },
  );
}

/** By case id, in order of trial. */
export async function readTrials(database: Database, runId: string, caseId = ''): Promise<Map<string, TrialResult[]>> {
  const rows = await database.rows<Omit<TrialResult, 'trajectory'> & { case_id: string; trajectory: string }>(
    `SELECT case_id, trial, status, error, latency_ms, tokens, trajectory, judgements
     FROM goldpan.stored_trials FINAL
     WHERE run_id = {runId:String} AND {caseId:String} IN ('', case_id) ORDER BY case_id, trial`,
    { runId, caseId },
  );
  const byCase = new Map<string, TrialResult[]>();
  for (const { case_id, trajectory, ...trial } of rows) {
    if (!byCase.has(case_id)) byCase.set(case_id, []);
    byCase.get(case_id)?.push({ ...trial, trajectory: JSON.parse(trajectory) as Step[] });
  }
  return byCase;
}

/** A case's `trials` are empty if they were not asked for, or have aged out. */
export async function readRun(database: Database, summary: RunSummary, withTrials: boolean): Promise<Run> {
  const verdicts = await database.rows<CaseVerdict>(
    `SELECT * EXCEPT (run_id, revision, trace_key, identity_keys) FROM goldpan.stored_verdicts FINAL
     WHERE run_id = {runId:String} ORDER BY case_id`,
    { runId: summary.run_id },
  );
  const trials = withTrials ? await readTrials(database, summary.run_id) : undefined;
  return {
    ...summary,
    results: verdicts.map((verdict) => ({ ...verdict, trials: trials?.get(verdict.case_id) ?? [] })),
  };
}

/** Trials go, with their trajectories and judgements. Runs and verdicts stay. */
export async function expireTrials(database: Database, cutoff: number): Promise<void> {
  const due = `revision < ${cutoff * 1000}`;
  if ((await database.rows(`SELECT 1 FROM goldpan.stored_trials WHERE ${due} LIMIT 1`)).length === 0) return;
  await mutate(database, 'goldpan.stored_trials', `DELETE WHERE ${due}`);
}
