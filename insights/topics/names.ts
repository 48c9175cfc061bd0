// Names a topic by the words that its requests use and others do not.
import { groupBy, sumOf } from '../../lib/domain/collections.ts';
import { namingValue, termsOf } from './terms.ts';

const WORDS_A_NAME = 3;
const MOST_WORDS_A_NAME = 5;
/** A word should be this common in a topic. One that a single candidate used is never in a name. */
const LEAST_SHARE = 0.15;
/** A weaker word than this share of the best one adds nothing to a name. */
const LEAST_OF_THE_BEST = 0.3;
const SAME_WORD_LENGTH = 4;
/** People say what they want first, so a word that usually comes this late counts half. */
const LATE_PLACE = 15;

export interface Wording {
  readonly asked: string;
  readonly copies: number;
}

interface Use {
  requests: number;
  candidates: number;
  /** The sum of the places where it first stands. */
  places: number;
}

function usesIn(requests: readonly Wording[]): Map<string, Use> {
  const uses = new Map<string, Use>();
  for (const { asked, copies } of requests) {
    for (const [place, term] of [...new Set(termsOf(asked))].entries()) {
      const use = uses.get(term) ?? { requests: 0, candidates: 0, places: 0 };
      uses.set(term, { requests: use.requests + 1, candidates: use.candidates + copies, places: use.places + place });
    }
  }
  return uses;
}

const isNumber = (word: string): boolean => /^\d+$/.test(word);

/** The name as one request bears it out: each word that the request lacks is empty. */
export function wordsSaidIn(asked: string, name: readonly string[]): string[] {
  const terms = new Set(termsOf(asked));
  return name.map((word) => (terms.has(word) || isNumber(word) ? word : ''));
}

/** Whether a topic that was grouped again still says each word of its name. */
export function stillFits(name: readonly string[], members: readonly Wording[]): boolean {
  const uses = usesIn(members);
  return name.every((word) => isNumber(word) || (uses.get(word)?.requests ?? 0) >= members.length * LEAST_SHARE);
}

const keyOf = (name: readonly string[]): string => name.filter(Boolean).sort().join(' ');

/** Erasure and expiry can take all of a name's words, or those that told it from another. */
export function areIntact(names: readonly (readonly string[])[]): boolean {
  const keys = names.filter((name) => name.length > 0).map(keyOf);
  return new Set(['', ...keys]).size === keys.length + 1;
}

export interface Namer {
  /** Reserves a name. False if it has no word left, or another topic has the same ones. */
  claim(name: readonly string[]): boolean;
  /** A name that no other topic has. Empty if the members share no word. */
  nameOf(members: readonly Wording[]): string[];
}

export function createNamer(all: readonly Wording[]): Namer {
  const overall = usesIn(all);
  const taken = new Set(['']);

  function claim(name: readonly string[]): boolean {
    const key = keyOf(name);
    if (taken.has(key)) return false;
    taken.add(key);
    return true;
  }

  /** The most telling first, with one form of each. */
  function telling(members: readonly Wording[], leastShare: number): { term: string; score: number; place: number }[] {
    const candidates = sumOf(members, ({ copies }) => copies);
    const common = [...usesIn(members)].filter(
      ([, use]) => use.candidates > 1 && use.candidates / candidates + use.requests / members.length >= 2 * leastShare,
    );
    const scored = common.map(([term, { requests, places }]) => {
      const share = requests / members.length;
      const lift = share / ((overall.get(term)?.requests ?? requests) / all.length);
      const place = places / requests;
      const earliness = 1 / (1 + (place / LATE_PLACE) ** 2);
      return { term, place, score: namingValue(term) * share * Math.log(1 + lift) * earliness };
    });
    const ranked = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
    const rootOf = ({ term }: { term: string }): string => term.replace(/s$/, '').slice(0, SAME_WORD_LENGTH);
    return [...groupBy(ranked, rootOf).values()].flatMap((forms) => forms.slice(0, 1));
  }

  function nameOf(members: readonly Wording[]): string[] {
    const common = telling(members, LEAST_SHARE);
    // In a topic of several languages, no word is common.
    const words = common.length > 0 ? common : telling(members, 0);
    if (!words[0]) return [];
    const least = words[0].score * LEAST_OF_THE_BEST;
    // In the order in which people say them.
    const first = (count: number): string[] =>
      words
        .slice(0, count)
        .sort((a, b) => a.place - b.place)
        .map(({ term }) => term);
    const usual = Math.min(WORDS_A_NAME, words.filter(({ score }) => score >= least).length);
    for (let count = usual; count <= MOST_WORDS_A_NAME; count++) if (claim(first(count))) return first(count);
    let number = 2;
    while (!claim([...first(usual), `${number}`])) number++;
    return [...first(usual), `${number}`];
  }

  return { claim, nameOf };
}
