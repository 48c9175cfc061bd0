import { has } from '../phrases/finder.ts';
import { isBreak } from '../phrases/words.ts';
import { between, type Request, type Run, type Sighting, succeeded } from '../run.ts';
import { FILLERS } from './request.ts';

/** Of words that count. With no others beside them, they are more likely a command such as "next song". */
const MIN_WORDS = 2;
/** How many words longer or shorter a request may get when it is made again. */
const MAX_GROWTH = 6;

const counts = (word: number): boolean => !isBreak(word) && !FILLERS.has(word);

/** One other word can make another request: the weather in Paris, and then in Madrid. */
function isSameRequest({ words: earlier }: Request, { words }: Request): boolean {
  return (
    Math.abs(words.length - earlier.length) <= MAX_GROWTH &&
    words.every((word) => earlier.includes(word) || !counts(word)) &&
    earlier.every((word) => words.includes(word) || !counts(word)) &&
    words.filter(counts).length >= MIN_WORDS &&
    words.filter((word) => !isBreak(word)).length > MIN_WORDS
  );
}

function asksAgain(run: Run, earlier: Request | undefined, request: Request): boolean {
  if (!earlier || !isSameRequest(earlier, request)) return false;
  if (request.phrases.some(({ kind }) => kind === 'wantsAgain' || kind === 'agrees' || kind === 'pleased'))
    return false;
  const answer = between(run.answers, earlier.message, request.message).at(-1);
  // An agent that writes commands in its answers gets their output in the user's role.
  const isOutput = answer?.text.includes('```') && run.texts[request.message]?.includes('\n');
  const calls = between(run.calls, earlier.message, request.message);
  return !!answer && !isOutput && !calls.some((call) => call.kind.change && succeeded(call));
}

export function userRepeats(run: Run): Sighting[] {
  return run.requests
    .filter((request, index) => has(request.phrases, 'saidBefore') || asksAgain(run, run.requests[index - 1], request))
    .map(({ message }) => ({ message, isPlain: true }));
}
