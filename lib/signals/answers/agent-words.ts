import type { AgentWords } from '../languages/language.ts';
import { createFinder } from '../phrases/finder.ts';
import { holdsNegation, isHedged } from '../phrases/hedges.ts';
import { endsOf, QUESTION, wordsOf } from '../phrases/words.ts';

const findPhrases = createFinder((language) => language.agent);

/** Characters read at each end of an answer. */
const READ_LENGTH = 300;

/** What the agent does in an answer. A claim that is negated, conditional or asked is none. */
export function actsOf(text: string): Set<keyof AgentWords> {
  const words = wordsOf(endsOf(text, READ_LENGTH));
  const meant = findPhrases(words).filter((match) => {
    if (match.kind === 'claimsSuccess') {
      return !isHedged(match, words) && !holdsNegation(match, words) && words[match.end] !== QUESTION;
    }
    // "No problem" admits nothing.
    return match.kind !== 'admits' || match.end - match.start > 1 || !isHedged(match, words);
  });
  return new Set(meant.map(({ kind }) => kind));
}
