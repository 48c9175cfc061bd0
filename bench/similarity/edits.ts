import { pick, type Random } from '../support/random.ts';
import type { Language } from './languages.ts';

type Edit = (text: string, random: Random, language: Language) => string;

function replaceOne(text: string, pattern: RegExp, random: Random, replace: (found: string) => string): string {
  const match = pick([...text.matchAll(pattern)], random);
  return match ? text.slice(0, match.index) + replace(match[0]) + text.slice(match.index + match[0].length) : text;
}

/** A word without a capital. In a script without spaces, a run of characters. */
const PLAIN_WORD = /(?<![\p{L}\p{M}\d])[\p{Ll}\p{Lo}\p{M}]{4,}(?![\p{L}\p{M}\d])/gu;

const FIRST_SYLLABIC = '\u3000';

/** Two letters swapped, or one dropped, doubled or replaced by another of the word. */
const typo: Edit = (text, random) =>
  replaceOne(text, PLAIN_WORD, random, (word) => {
    const at = 1 + random(word.length - 2);
    const [letter, next] = [word.charAt(at), word.charAt(at + 1)];
    const slips = [next + letter, next, letter + letter + next];
    // Where a character is a syllable, another one makes another word.
    if (letter < FIRST_SYLLABIC) slips.push(pick([...word], random) + next);
    return word.slice(0, at) + pick(slips, random) + word.slice(at + 2);
  });

const retype: Edit = (text) =>
  text
    .toLowerCase()
    .replace(/[.,?!](?=\s|$)/g, '')
    .replace(/ /g, '  ');

const greet: Edit = (text, random, { greetings, thanks }) =>
  `${pick([...greetings, ''], random)} ${text} ${pick(thanks, random)}`;

/** As the privacy filter leaves it. */
const addContact: Edit = (text, random, { contactLines }) =>
  text +
  pick([' ', '\n', '\n\n'], random) +
  pick(contactLines, random)
    .replace('@', 'EMAIL_REDACTED')
    .replace('#', 'PHONE_REDACTED')
    .replace('*', 'NAME_REDACTED');

/** Any word but an amount or a negation, without which the text would be another case. */
const DROPPABLE =
  /(?<= )(?!(?:no|not|never|without|one|two|three|four|five|six|seven|eight|nine|ten|half|twice) )[\p{Ll}\p{Lo}\p{M}]+ /gu;
const dropWord: Edit = (text, random, { unspaced }) =>
  unspaced ? text : replaceOne(text, DROPPABLE, random, () => '');

const swapWords: Edit = (text, random, { unspaced }) =>
  unspaced
    ? text
    : replaceOne(text, /(?<= )[\p{Ll}\p{Lo}\p{M}]+ [\p{Ll}\p{Lo}\p{M}]+(?= )/gu, random, (pair) =>
        pair.split(' ').reverse().join(' '),
      );

const all =
  (...edits: Edit[]): Edit =>
  (text, random, language) =>
    edits.reduce((edited, edit) => edit(edited, random, language), text);

export const LIGHT_EDITS: Record<string, Edit> = {
  retype,
  typo,
  greet,
  addContact,
  dropWord,
  swapWords,
  twoTypos: all(typo, typo),
  several: all(typo, greet, retype),
};

export const otherAmount: Edit = (text, random) =>
  replaceOne(text, /\d+/g, random, (amount) => String(Number(amount) + 1 + random(9)));

export const negate: Edit = (text, random) =>
  replaceOne(text, /\b(?:is|are|was|has|does|did|can|will)\b/g, random, (verb) => `${verb} not`);

const CODE_LETTERS = [...'ABCDEFGHJKLMNPQRSTUVWXYZ'];

/** Two booking codes of which one letter differs. Half of the pairs have a digit. */
function codes(random: Random): readonly [string, string] {
  const code = Array.from({ length: 6 }, () => pick(CODE_LETTERS, random));
  const at = random(6);
  if (random(2) === 0) code[(at + 1 + random(5)) % 6] = String(random(10));
  const others = CODE_LETTERS.filter((letter) => letter !== code[at]);
  return [code.join(''), code.with(at, pick(others, random)).join('')];
}

/** The text twice, with two names, places or codes that are about a letter apart. Half of the pairs are in lower case. */
export function lookAlikes(text: string, random: Random, { about, withCode, pairs }: Language): [string, string] {
  const [sentence, pair] = random(3) === 0 ? [withCode, codes(random)] : [about, pick(pairs, random).split('/')];
  const isLowerCase = random(2) === 0;
  const [one, other] = pair.map((word) => `${text} ${sentence.replace('*', word)}`) as [string, string];
  return isLowerCase ? [one.toLowerCase(), other.toLowerCase()] : [one, other];
}
