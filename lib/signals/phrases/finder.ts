// Finds the phrases of every language in one pass over a text's words.
//
// In an entry, `a/b` is either word, and `[a/b]` may be left out. `*` stands for up to three words of the same clause,
// and `…` for up to eight. `.` is the start or the end of a clause. Letter case and accents are ignored.
import { LANGUAGES } from '../languages/index.ts';
import type { Language, Phrases } from '../languages/language.ts';
import { BREAK, isBreak, QUESTION, toWord, type Words } from './words.ts';

export interface Match<Kind> {
  readonly kind: Kind;
  readonly language: Language;
  /** The index of its first word, and of the word after its last. */
  readonly start: number;
  readonly end: number;
}

/** A place within the entries that start alike. */
interface Node {
  readonly byStep: Map<string, Node>;
  readonly byWord: Map<number, Node[]>;
  /** Where to go on after skipping up to so many words. */
  readonly skips: { readonly words: number; readonly node: Node }[];
  readonly ends: { readonly kind: string; readonly language: Language }[];
}

const GAPS: Record<string, number> = { '*': 3, '…': 8 };

const newNode = (): Node => ({ byStep: new Map(), byWord: new Map(), skips: [], ends: [] });

function wordsOfStep(step: string): number[] {
  return step.split('/').flatMap((choice) => {
    if (choice === '.') return [BREAK, QUESTION];
    // People leave these apostrophes out, and the result is no other word.
    return /n't$|^i'[mv]/.test(choice) ? [toWord(choice), toWord(choice.replace("'", ''))] : [toWord(choice)];
  });
}

function addStep(from: Node, step: string): Node {
  const known = from.byStep.get(step);
  if (known) return known;
  const node = newNode();
  from.byStep.set(step, node);
  const gap = GAPS[step];
  if (gap || step.startsWith('[')) from.skips.push({ words: gap ?? 0, node });
  for (const word of gap ? [] : new Set(wordsOfStep(step.replace(/^\[|\]$/g, '')))) {
    from.byWord.set(word, [...(from.byWord.get(word) ?? []), node]);
  }
  return node;
}

/** An entry for each way to start, so that most words of a text are passed over with one look-up. */
function withFixedStart(entry: string): string[] {
  const [, first, rest] = /^\[(\S+)\] (.+)$/.exec(entry) ?? [];
  return rest ? [`${first} ${rest}`, ...withFixedStart(rest)] : [entry];
}

function treeOf(listsOf: (language: Language) => object): Node {
  const root = newNode();
  for (const language of LANGUAGES) {
    for (const [kind, entries] of Object.entries(listsOf(language)) as [string, Phrases][]) {
      for (const entry of entries.flatMap(withFixedStart)) {
        entry.split(' ').reduce(addStep, root).ends.push({ kind, language });
      }
    }
  }
  return root;
}

function walk(node: Node, words: Words, start: number, at: number, found: Match<string>[]): void {
  for (const { kind, language } of node.ends) found.push({ kind, language, start, end: at });
  const next = at < words.length ? node.byWord.get(words[at] as number) : undefined;
  if (next) for (const child of next) walk(child, words, start, at + 1, found);
  for (const skip of node.skips) {
    for (let to = at; to <= at + skip.words; to++) {
      walk(skip.node, words, start, to, found);
      if (isBreak(words[to] ?? BREAK)) break;
    }
  }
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
  let root: Node | undefined;
  return (words) => {
    root ??= treeOf(listsOf);
    const found: Match<string>[] = [];
    for (let at = 0; at < words.length; at++) {
      const next = root.byWord.get(words[at] as number);
      if (next) for (const node of next) walk(node, words, at, at + 1, found);
    }
    return withoutLookAlikes(found) as Match<keyof Lists>[];
  };
}

export function has<Kind>(matches: readonly Match<Kind>[], kind: NoInfer<Kind>): boolean {
  return matches.some((match) => match.kind === kind);
}
