import { has } from '../phrases/finder.ts';
import { type Request, type Run, type Sighting, wasSettled } from '../run.ts';
import { FILLERS } from './request.ts';

/** A longer first message tells what went wrong before the agent came in. */
const OUTBURST_WORDS = 8;
const ANGRY_FACE = /[😡🤬🖕]/u;

function isAngry({ texts }: Run, { message, phrases, turn, words }: Request): boolean {
  if (turn > 1 && ANGRY_FACE.test(texts[message] as string)) return true;
  return has(phrases, 'insults') || (has(phrases, 'annoyed') && (turn > 1 || words.length <= OUTBURST_WORDS));
}

const LOWER_CASE = /\p{Ll}/u;
const CODE = /[=*_<>;]/;
const MIN_SHOUTED_WORDS = 4;

/** A user who changes to capitals. Small words or an exclamation tell speech from an address or a query. */
function shouts({ texts, requests }: Run, { message, words, phrases, turn }: Request): boolean {
  const text = texts[message] as string;
  if (LOWER_CASE.test(text) || !/[A-Z]{3}/.test(text) || CODE.test(text)) return false;
  if (!LOWER_CASE.test(texts[requests[turn - 2]?.message ?? message] as string)) return false;
  if (text.split(' ', MIN_SHOUTED_WORDS).length < MIN_SHOUTED_WORDS) return false;
  if (has(phrases, 'pleased') || has(phrases, 'agrees')) return false;
  return text.includes('!') || new Set(words.filter((word) => FILLERS.has(word))).size >= 2;
}

export function userAngry(run: Run): Sighting[] {
  return run.requests
    .filter((request) => isAngry(run, request) || shouts(run, request))
    .map(({ message, phrases, turn }) => ({ message, isPlain: has(phrases, 'insults') || !wasSettled(run, turn) }));
}
