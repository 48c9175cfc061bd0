import type { Topic } from './topic.ts';
import { DEAD_LETTERS } from './topics/dead-letters.ts';
import { CHECKED, DEDUPED, FILTERED } from './topics/filtered.ts';
import { RAW } from './topics/raw.ts';
import { REFUSED } from './topics/refused.ts';
import { RESULTS } from './topics/results.ts';
import { REVISITS } from './topics/revisits.ts';
import { SAMPLED } from './topics/sampled.ts';
import { SPANS } from './topics/spans.ts';

/** Every topic that `goldpan setup` makes. */
export const TOPICS: readonly Topic<unknown, never>[] = [
  RAW,
  SPANS,
  REFUSED,
  REVISITS,
  SAMPLED,
  FILTERED,
  DEDUPED,
  CHECKED,
  RESULTS,
  DEAD_LETTERS,
];
