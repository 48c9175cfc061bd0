import { has } from '../phrases/finder.ts';
import type { Request, Run, Sighting } from '../run.ts';

/** A longer first message tells what went wrong before the agent came in. */
const OUTBURST_WORDS = 8;

function isAngry({ phrases, turn, words }: Request): boolean {
  return has(phrases, 'insults') || (has(phrases, 'annoyed') && (turn > 1 || words.length <= OUTBURST_WORDS));
}

export function userAngry({ requests }: Run): Sighting[] {
  return requests.filter(isAngry).map(({ message }) => ({ message, isPlain: true }));
}
