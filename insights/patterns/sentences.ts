// Groups short sentences, such as a judge's reasons and users' complaints, by the words that they share.
import { PSEUDONYM } from '../../lib/domain/pseudonym.ts';
import { stemsOf } from './error-text.ts';

/** Beside the small words, those that any complaint or verdict might use. */
const EMPTY_WORDS = new Set(
  stemsOf(`the and but for with without from that this these those was were are been has had have did does not didn't
    doesn't its you your they their them she her his him all any very just when what which who why how about into than
    then there would should could can can't will even though although because instead after before again still only
    agent assistant bot user customer answer answered response reply help helpful unhelpful wrong bad useless terrible
    awful failed fail incorrect work worked really totally completely got get gave give told said asked`),
);

/** The start of a word stands for all its forms. */
const STEM_LETTERS = 5;

export function contentWords(text: string): Set<string> {
  const words = stemsOf(text.replace(PSEUDONYM, ' ')).filter(
    (word) => !EMPTY_WORDS.has(word) && !word.startsWith('#') && !/^[a-z]{1,2}$/.test(word),
  );
  return new Set(words.map((word) => word.slice(0, STEM_LETTERS)));
}

const ALIKE = 0.5;
const MOST_GROUPS = 2000;

export interface SentenceGroups {
  /** Starts a group for the sentence unless it has one, and gives what `find` would. */
  add(sentence: string): string | undefined;
  /** The key of the sentence's group. Undefined for a sentence that says too little. */
  find(sentence: string): string | undefined;
}

/** A sentence joins the oldest group whose first sentence is like it, so later sentences never move it. */
export function createSentenceGroups(): SentenceGroups {
  const groups: { key: string; words: Set<string> }[] = [];
  const groupsWith = new Map<string, number[]>();

  function keyOf(words: Set<string>): string | undefined {
    const shared = new Map<number, number>();
    for (const word of words) for (const i of groupsWith.get(word) ?? []) shared.set(i, (shared.get(i) ?? 0) + 1);
    let oldest = groups.length;
    for (const [i, count] of shared) {
      if (i < oldest && count > 1 && 2 * count >= ALIKE * (words.size + (groups[i]?.words.size ?? 0))) oldest = i;
    }
    return groups[oldest]?.key;
  }

  function add(sentence: string): string | undefined {
    const words = contentWords(sentence);
    const known = keyOf(words);
    if (known || words.size < 2 || groups.length === MOST_GROUPS) return known;
    for (const word of words) groupsWith.set(word, [...(groupsWith.get(word) ?? []), groups.length]);
    const key = [...words].sort().join(' ');
    groups.push({ key, words });
    return key;
  }

  return { add, find: (sentence) => keyOf(contentWords(sentence)) };
}
