// The part of the audit that a person does: reading a random sample of candidates.

import { randomUUID } from 'node:crypto';
import { UsageError } from '../../lib/domain/errors.ts';
import { DAY_MS } from '../../lib/domain/time.ts';
import type { TraceRecord } from '../../lib/domain/trace.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { drawTraceKeys, insertReviews, newestSample, type SampledCandidate } from '../../lib/store/privacy/audits.ts';
import { storedTracePages } from '../../lib/store/traces/traces.ts';
import { DEFAULT_SAMPLE_SIZE, REVIEW_DAYS, type VERDICTS } from './defaults.ts';

export interface ReviewState {
  /** Why a person should read a sample now, or null if none is due. */
  readonly due: 'never_read' | 'filter_changed' | 'too_old' | 'unfinished' | null;
  readonly sample: readonly SampledCandidate[];
}

function whyDue(sample: readonly SampledCandidate[], filterVersion: string, now: number): ReviewState['due'] {
  if (sample[0] === undefined) return 'never_read';
  if (sample[0].filter_version !== filterVersion) return 'filter_changed';
  const lastActivity = Math.max(...sample.map(({ reviewed_at, drawn_at }) => Date.parse(reviewed_at ?? drawn_at)));
  if (now - lastActivity >= REVIEW_DAYS * DAY_MS) return 'too_old';
  return sample.some(({ verdict }) => verdict === '') ? 'unfinished' : null;
}

/** Reads only. */
export async function reviewState(database: Database, filterVersion: string, now = Date.now()): Promise<ReviewState> {
  const sample = await newestSample(database);
  return { due: whyDue(sample, filterVersion, now), sample };
}

/** Draws a new sample if one is due. An unfinished sample stays until it is read. */
export async function currentSample(
  database: Database,
  filterVersion: string,
  size = DEFAULT_SAMPLE_SIZE,
  now = Date.now(),
): Promise<ReviewState> {
  const state = await reviewState(database, filterVersion, now);
  if (state.due === null || state.due === 'unfinished') return state;
  const drawn = { sample_id: randomUUID(), drawn_at: new Date(now).toISOString(), filter_version: filterVersion };
  const keys = await drawTraceKeys(database, filterVersion, size);
  await insertReviews(
    database,
    keys.map((trace_key) => ({ ...drawn, trace_key, verdict: '', reviewer: '', reviewed_at: null })),
  );
  return { due: keys.length > 0 ? state.due : null, sample: await newestSample(database) };
}

/** The candidates' traces, by trace key. */
export async function sampleTraces(
  database: Database,
  sample: readonly SampledCandidate[],
): Promise<Map<string, TraceRecord>> {
  const traces = new Map<string, TraceRecord>();
  const traceKeys = sample.map(({ trace_key }) => trace_key);
  for await (const page of storedTracePages(database, { candidatesOnly: true, traceKeys })) {
    for (const { trace_key, trace } of page) traces.set(trace_key, JSON.parse(trace));
  }
  return traces;
}

export interface Verdict {
  readonly verdict: (typeof VERDICTS)[number];
  readonly reviewer: string;
  /** Trace ids or keys. Without any, the verdict is on every candidate of the sample that has none yet. */
  readonly traces?: readonly string[] | undefined;
}

/** Gives the number of candidates that got the verdict. */
export async function recordVerdict(
  database: Database,
  { verdict, reviewer, traces }: Verdict,
  now = Date.now(),
): Promise<number> {
  const sample = await newestSample(database);
  if (sample.length === 0) throw new UsageError('There is no sample yet. `goldpan privacy sample` draws one.');
  const named = traces?.map((trace) => {
    const found = sample.find(({ trace_id, trace_key }) => trace === trace_id || trace === trace_key);
    if (found === undefined) throw new UsageError('A trace that was named is not in the current sample.');
    return found;
  });
  const judged = named?.length ? named : sample.filter((candidate) => candidate.verdict === '');
  const reviewed_at = new Date(now).toISOString();
  await insertReviews(
    database,
    judged.map((candidate) => ({ ...candidate, verdict, reviewer, reviewed_at })),
  );
  return judged.length;
}
