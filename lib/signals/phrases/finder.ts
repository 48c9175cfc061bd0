// Finds the phrases of every language in one pass over a text's words.
import { LANGUAGES } from '../languages/index.ts';
import type { Language, Phrases } from '../languages/language.ts';
import { Automaton, DEAD_END, endsEntry, START } from './automaton.ts';
import type { Words } from './words.ts';

export interface Match<Kind> {
  readonly kind: Kind;
  readonly language: Language;
  /** The index of its first word, and of the word after its last. */
  readonly start: number;
  readonly end: number;
}

type Label = Pick<Match<string>, 'kind' | 'language'>;

function automatonOf(listsOf: (language: Language) => object): Automaton<Label> {
  const automaton = new Automaton<Label>();
  for (const language of LANGUAGES) {
    for (const [kind, entries] of Object.entries(listsOf(language)) as [string, Phrases][]) {
      const label = { kind, language };
      for (const entry of entries) automaton.add(entry, label);
    }
  }
  return automaton;
}

function matchesIn(words: Words, automaton: Automaton<Label>): Match<string>[] {
  const found: Match<string>[] = [];
  automaton.prepare();
  for (let start = 0; start < words.length; start++) {
    let state = START;
    for (let end = start + 1; end <= words.length; end++) {
      state = automaton.step(state, words[end - 1] as number);
      if (state === DEAD_END) break;
      if (!endsEntry(state)) continue;
      for (const { kind, language } of automaton.labelsAt(state)) found.push({ kind, language, start, end });
    }
  }
  return found;
}

/** Leaves out each match that a look-alike of its language overlaps. */
function withoutLookAlikes(found: Match<string>[]): Match<string>[] {
  if (!found.some(({ kind }) => kind === 'lookAlikes')) return found;
  const covered = new Map(LANGUAGES.map((language) => [language, new Set<number>()]));
  const placesOf = ({ start, end }: Match<string>): number[] =>
    Array.from({ length: end - start }, (_, i) => start + i);
  for (const match of found.filter(({ kind }) => kind === 'lookAlikes')) {
    for (const place of placesOf(match)) covered.get(match.language)?.add(place);
  }
  return found.filter((match) => !placesOf(match).some((place) => covered.get(match.language)?.has(place)));
}

/** Gives a function that finds the lists' phrases, in order. The list named `lookAlikes` cancels the others. */
export function createFinder<Lists extends Record<keyof Lists, Phrases>>(
  listsOf: (language: Language) => Lists,
): (words: Words) => Match<keyof Lists>[] {
  let automaton: Automaton<Label> | undefined;
  return (words) => {
    automaton ??= automatonOf(listsOf);
    return withoutLookAlikes(matchesIn(words, automaton)) as Match<keyof Lists>[];
  };
}

export function has<Kind>(matches: readonly Match<Kind>[], kind: NoInfer<Kind>): boolean {
  return matches.some((match) => match.kind === kind);
}
