import type { Case } from './case.ts';

export const JOBS = ['core', 'rolling', 'adversarial', 'synthetic'] as const;
export type Job = (typeof JOBS)[number];

/** A rolling window is a moving yardstick: it reports, and never gates. */
export const gates = (job: Job): boolean => job !== 'rolling';

interface Member {
  readonly id: string;
  readonly revision: number;
  readonly hash: string;
}

export interface Changelog {
  readonly added: readonly string[];
  /** With the fields that differ. */
  readonly changed: readonly { readonly id: string; readonly fields: readonly string[] }[];
  readonly retired: readonly { readonly id: string; readonly reason: string }[];
}

/** A case that erasure took out of a version after it was frozen. */
export interface Amendment {
  readonly id: string;
  readonly erased_at: string;
  /** Only the frozen revision went, for a flagged value or a copied result in it. The case lives on without that. */
  readonly flagged?: true;
}

export interface DatasetVersion {
  readonly dataset: string;
  readonly version: number;
  readonly job: Job;
  /** `contentHash` of the members, erased ones included. */
  readonly hash: string;
  readonly frozen_at: string;
  readonly frozen_by: string;
  readonly note: string;
  /** Of the corpus that the cases were checked against, or empty. */
  readonly corpus_version: string;
  /** False if no embedding model could be loaded or read every case, so that reworded duplicates and leaks went unchecked. */
  readonly paraphrases_checked: boolean;
  readonly members: readonly Member[];
  readonly changelog: Changelog;
  readonly erased: readonly Amendment[];
}

export interface FrozenVersion extends DatasetVersion {
  /** The members that were not erased, in order of id. */
  readonly cases: readonly Case[];
}
