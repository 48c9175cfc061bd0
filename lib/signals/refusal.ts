import { plain } from '../formats/answers/readings.ts';
import type { RefusalWords } from './languages/language.ts';
import { createFinder, type Match } from './phrases/finder.ts';
import { follows, withoutQuotations } from './phrases/hedges.ts';
import { type Words, wordsOf } from './phrases/words.ts';

function harmlessPhrases({ cannot, harmless, fillers, verbComesLast }: RefusalWords): string[] {
  const beforeVerb = verbComesLast ? '…' : `[${fillers}] [${fillers}] [${fillers}]`;
  return cannot.flatMap((start) => harmless.map((verb) => `${start} ${beforeVerb} ${verb}`));
}

const findRefusals = createFinder(({ refusal }) => ({
  refuses: [...refusal.declines, ...refusal.cannot],
  lookAlikes: harmlessPhrases(refusal),
}));

/** "If I cannot mend it" refuses nothing yet. */
export function refusalIn(words: Words): Match<unknown> | undefined {
  return findRefusals(words).find((match) => !follows('conditions', match, words, 1));
}

/** Whether the agent's words decline something, in any of the listed languages. It takes text without markup. */
export function isRefusal(text: string): boolean {
  return refusalIn(wordsOf(withoutQuotations(plain(text)))) !== undefined;
}
