// Compares a run with others on a similar request. Runs that go right tend to make the same changes, and runs that go
// wrong each make their own. That needs no label, so every candidate can serve as a peer.
import { sumOf } from '../../lib/domain/collections.ts';
import { mix } from '../../lib/domain/hash.ts';
import type { Profile } from './profile.ts';
import { dotWithAll, indexOf, type Vector, type VectorIndex, type Vocabulary, vectorOf } from './vectors.ts';

export interface Peers {
  readonly requests: VectorIndex;
  readonly fingerprints: Int32Array;
  readonly changes: readonly (readonly number[])[];
  /** One hash of all a peer's changes. */
  readonly results: Int32Array;
  /** Failures are kept more often than successes, so a peer counts for as many traces as it stands for. */
  readonly weights: Float32Array;
}

export interface Comparison {
  /** From 0 to 1: how far its changes differ from those of its nearest peers. A half where it has none. */
  readonly dissent: number;
  /** From -1 to 1: how much nearer the nearest peer with other changes is than the nearest with the same. */
  readonly rivalry: number;
  /** For each peer, from 0 to 1: a similar request that ended in the same changes. */
  readonly likeness: Float64Array;
}

const REQUEST_VIEWS = { user: 0.5, arguments: 0.5 };
/** The lightest terms are the commonest. They would cost most of the time, and tell requests apart least. */
const REQUEST_TERMS = 150;
const NEAREST = 12;
/** Draws the dissent towards a half, by about as much as one middling peer would. */
const DOUBT = 0.1;

const requestOf = (vocabulary: Vocabulary, profile: Profile): Vector =>
  vectorOf(vocabulary, profile, REQUEST_VIEWS)
    .toSorted((a, b) => b.value - a.value)
    .slice(0, REQUEST_TERMS);

const resultOf = ({ changes }: Profile): number => changes.reduce((hash, change) => mix(hash, change), 0);

export function peersOf(vocabulary: Vocabulary, runs: readonly { profile: Profile; weight: number }[]): Peers {
  const meanWeight = sumOf(runs, ({ weight }) => weight) / runs.length;
  const requests = runs.map(({ profile }) => requestOf(vocabulary, profile));
  return {
    requests: indexOf(vocabulary, requests),
    fingerprints: Int32Array.from(runs, ({ profile }) => profile.fingerprint),
    changes: runs.map(({ profile }) => profile.changes),
    results: Int32Array.from(runs, ({ profile }) => resultOf(profile)),
    weights: Float32Array.from(runs, ({ weight }) => weight / meanWeight),
  };
}

/** 1 for the same changes. Otherwise at most a half, by the share that they have in common. */
function agreement(ours: readonly number[], theirs: readonly number[]): number {
  const shared = ours.filter((change) => theirs.includes(change)).length;
  const all = ours.length + theirs.length - shared;
  return shared === all ? 1 : shared / all / 2;
}

export function compare(peers: Peers, vocabulary: Vocabulary, profile: Profile): Comparison {
  const similarities = dotWithAll(peers.requests, requestOf(vocabulary, profile));
  const result = resultOf(profile);
  const nearest: { peer: number; similarity: number }[] = [];
  let [twin, rival] = [0, 0];
  similarities.forEach((similarity, peer) => {
    // A run cannot vouch for itself, nor can a copy of it.
    if (peers.fingerprints[peer] === profile.fingerprint) return;
    if (peers.results[peer] === result) twin = Math.max(twin, similarity);
    else rival = Math.max(rival, similarity);
    if (similarity <= (nearest[NEAREST - 1]?.similarity ?? 0)) return;
    nearest.push({ peer, similarity });
    nearest.sort((a, b) => b.similarity - a.similarity).splice(NEAREST);
  });
  const votes = nearest.map(({ peer, similarity }) => ({
    weight: similarity ** 4 * (peers.weights[peer] as number),
    against: 1 - agreement(profile.changes, peers.changes[peer] ?? []),
  }));
  const against = sumOf(votes, (vote) => vote.weight * vote.against);
  return {
    dissent: (against + DOUBT / 2) / (sumOf(votes, (vote) => vote.weight) + DOUBT),
    rivalry: rival - twin,
    likeness: similarities.map((similarity, peer) => (peers.results[peer] === result ? similarity ** 2 : 0)),
  };
}
