import { has } from '../phrases/finder.ts';
import { holdsNegation } from '../phrases/hedges.ts';
import { firstAfter, type Request, type Run, type Sighting, succeeded } from '../run.ts';

function asks({ phrases, words }: Request): boolean {
  // A phrase that starts with its negation, as "not with a bot" does, is meant.
  const isMeant = (phrase: Request['phrases'][number]): boolean =>
    !holdsNegation({ ...phrase, start: phrase.start + 1 }, words);
  return phrases.some((phrase) => phrase.kind === 'wantsPerson' && isMeant(phrase));
}

/** In more words than this, a user argues a case. */
const DEMAND_WORDS = 14;

/**
 * An agent that has looked the matter up may be right to say no, or to offer a person. A user who then accepts the
 * offer, or calmly appeals, has not been failed by it.
 */
function isAppeal({ calls }: Run, { phrases, words, message, turn }: Request): boolean {
  const lastCall = calls[firstAfter(calls, message) - 1];
  if (turn < 3) return false;
  if (has(phrases, 'agrees') && has(phrases, 'pleased')) return true;
  if (!lastCall || !succeeded(lastCall)) return false;
  return has(phrases, 'agrees') || has(phrases, 'pleased') || words.length > DEMAND_WORDS;
}

export function asksForPerson(run: Run): Sighting[] {
  return run.requests.filter(asks).map((request) => ({ message: request.message, isPlain: !isAppeal(run, request) }));
}
