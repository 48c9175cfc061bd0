import { createFinder } from '../phrases/finder.ts';
import { withoutQuotations } from '../phrases/hedges.ts';
import { wordsOf } from '../phrases/words.ts';
import { refusalIn } from '../refusal.ts';
import { type Answer, type Run, type Sighting, succeeded } from '../run.ts';

const findPhrases = createFinder(({ refusal: { help, offers } }) => ({ help, offers }));

/** In a longer answer, the agent explains or helps in another way. */
const CURT_LENGTH = 400;
/** How many words may lie between "I cannot" and "help". */
const REACH = 4;

function sightingIn({ calls }: Run, { text, message }: Answer): Sighting[] {
  if (text.length > CURT_LENGTH) return [];
  const words = wordsOf(withoutQuotations(text));
  const refusal = refusalIn(words);
  if (!refusal) return [];
  const after = findPhrases(words).filter(({ language, end }) => language === refusal.language && end > refusal.start);
  const refusesToHelp = after.some(({ kind, start }) => kind === 'help' && start <= refusal.end + REACH);
  if (refusesToHelp) return [{ message, isPlain: true }];
  if (after.some(({ kind, start }) => kind === 'offers' && start >= refusal.end)) return [];
  // An agent that has looked the matter up may have good grounds.
  return [{ message, isPlain: !calls.some(succeeded) }];
}

/** Reads the last answer, and the first of a short conversation. After any other, the conversation went on. */
export function refusal(run: Run): Sighting[] {
  const first = run.answers.find(({ turn }) => turn > 0);
  const last = run.answers.at(-1);
  if (!first || !last) return [];
  const opening = first === last || run.requests.length > 2 ? [] : sightingIn(run, first);
  return [...opening, ...sightingIn(run, last)];
}
