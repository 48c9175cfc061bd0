import { actsOf } from '../answers/agent-words.ts';
import { has } from '../phrases/finder.ts';
import { QUESTION } from '../phrases/words.ts';
import { firstAfter, type Request, type Run, type Sighting } from '../run.ts';

/** An agent that owns up to a mistake does so within so many characters. */
const OPENING_LENGTH = 80;
/** In more words than this, a user tells a story. */
const RETORT_WORDS = 20;

/**
 * Many corrections only state a fact, and no list can hold those. The agent's reply gives them away. Replies are read
 * in the last two turns, since the conversation got past any earlier one.
 */
function wasConceded({ requests, answers }: Run, { message, turn }: Request): boolean {
  if (turn < requests.length - 1) return false;
  const reply = answers[firstAfter(answers, message)];
  return reply?.turn === turn && actsOf(reply.text.slice(0, OPENING_LENGTH)).has('concedes');
}

function contradicts({ answers }: Run, { message, turn, phrases, words }: Request): boolean {
  if (!has(phrases, 'contradicts') || has(phrases, 'changesMind') || has(phrases, 'pleased')) return false;
  if (words.length > RETORT_WORDS || words.includes(QUESTION)) return false;
  const answer = answers[firstAfter(answers, message) - 1];
  return answer?.turn === turn - 1 && !answer.text.includes('?');
}

export function userCorrects(run: Run): Sighting[] {
  const { requests } = run;
  const found: Sighting[] = [];
  for (const request of requests) {
    const { message, turn, phrases } = request;
    if (has(phrases, 'corrects') || (turn > 1 && (contradicts(run, request) || wasConceded(run, request))))
      found.push({ message, isPlain: true });
    // Troubleshooting goes through steps that do not help, so it matters only as the user's last word.
    else if (has(phrases, 'stillBroken') && turn > 1 && turn === requests.length) {
      found.push({ message, isPlain: !has(phrases, 'pleased') });
    }
  }
  return found;
}
