import { has } from '../phrases/finder.ts';
import type { Run, Sighting } from '../run.ts';

/** "Never mind, I found it" and "forget it, let's take Tuesday" give nothing up. */
export function userGivesUp({ requests }: Run): Sighting[] {
  return requests
    .filter(({ phrases }) => has(phrases, 'givesUp') && !has(phrases, 'pleased') && !has(phrases, 'changesMind'))
    .map(({ message, turn }) => ({ message, isPlain: turn >= requests.length - 1 }));
}
