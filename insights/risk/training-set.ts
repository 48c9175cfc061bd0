// Reads what the model learns from. Its size is bounded, however many candidates there are.
import { sumOf } from '../../lib/domain/collections.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import {
  type CandidateText,
  type ChosenCandidate,
  chooseCandidates,
  type KnownCount,
  type Truth,
  textPages,
} from '../../lib/store/insights/risk-examples.ts';
import { defineBatchTask } from '../../lib/workers/pool.ts';
import { isSpread } from './folds.ts';
import { type Profile, profileOf, readTrace } from './profile.ts';
import type { Example, Run, TrainingSet } from './train.ts';

const MOST_CHOSEN: Readonly<Record<Truth, number>> = { failure: 1000, success: 1000, '': 2000 };

function profilesOf(candidates: readonly CandidateText[]): Profile[] {
  return candidates.map(({ trace }) => profileOf(readTrace(JSON.parse(trace))));
}

const profileAll = defineBatchTask(import.meta.url, profilesOf, ({ trace }) => trace.length);

type Chosen = ChosenCandidate & Run;

async function read(
  database: Database,
  truth: Truth,
  known: readonly KnownCount[],
  signal?: AbortSignal,
): Promise<Chosen[]> {
  const chosen = await chooseCandidates(database, truth, MOST_CHOSEN[truth]);
  const profiles = new Map<string, Profile | undefined>(chosen.map(({ trace_key }) => [trace_key, undefined]));
  for await (const page of textPages(database, [...profiles.keys()])) {
    signal?.throwIfAborted();
    const made = await profileAll(page, undefined);
    for (const [i, { trace_key }] of page.entries()) profiles.set(trace_key, made[i]);
  }
  // Those that were chosen stand for the rest too.
  const traces = sumOf(known, (one) => (one.truth === truth ? one.traces : 0));
  const scale = Math.max(1, traces / sumOf(chosen, (one) => 1 / one.inclusion_probability));
  return chosen.flatMap((one) => {
    const profile = profiles.get(one.trace_key);
    return profile ? { ...one, profile, weight: scale / one.inclusion_probability } : [];
  });
}

function toExample({ profile, weight, truth, cluster_id, session_key }: Chosen, byCluster: boolean): Example {
  const ties = [`copy ${profile.fingerprint}`, session_key, byCluster ? cluster_id : ''].filter(Boolean);
  return { profile, weight, failed: truth === 'failure', ties };
}

export async function readTrainingSet(
  database: Database,
  known: readonly KnownCount[],
  signal?: AbortSignal,
): Promise<TrainingSet & { sources: ChosenCandidate[] }> {
  const judged = [
    ...(await read(database, 'failure', known, signal)),
    ...(await read(database, 'success', known, signal)),
  ];
  const others = await read(database, '', known, signal);
  const byCluster = judged.map((one) => toExample(one, true));
  return {
    // Where nearly all users say the same, so will the next, and the runs differ only in what the agent did.
    examples: isSpread(byCluster) ? byCluster : judged.map((one) => toExample(one, false)),
    others: others.map(({ profile, weight }) => ({ profile, weight })),
    sources: [...judged, ...others],
  };
}
