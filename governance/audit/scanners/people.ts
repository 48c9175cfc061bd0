// Names and addresses, by the compromise tagger. It reads some 60 kB a second, so it is given short excerpts.
import nlp from 'compromise/two';
import { memoise } from '../../../lib/privacy/text/memo.ts';
import { type Scanner, spansOf } from './scanner.ts';

const { lexicon } = (nlp.model() as { one: { lexicon: Record<string, string | string[]> } }).one;

function isListed(word: string, tag: RegExp): boolean {
  return Object.hasOwn(lexicon, word.toLowerCase()) && tag.test(String(lexicon[word.toLowerCase()]));
}

const isGivenName = (word: string): boolean => isListed(word, /^(?:First|Male|Female)Name$/);
const isAddress = memoise((excerpt) => nlp(excerpt).has('#Address'), 1_000_000);
/** Neither in the tagger's lexicon nor a derived noun such as "Payment". */
const isUnknown = (word: string): boolean => !isListed(word, /./) && !/(?:ment|age|tion|ing|ity|ness|us|s)$/.test(word);

/** Groups: a word, and the capitalised word after it. A word inside the name of a product or a heading is left out. */
const CAPITALISED =
  /(?<![\w'’.@/-]|(?<!\b(?:Hi|Hello|Dear|Thanks|Mrs?|Ms|Dr))(?<=\p{Lu}\p{Ll}+) )(\p{Lu}\p{Ll}{2,30})(?=( \p{Lu}\p{L}{1,30})?(?![\w@]|['’]t))/gu;
/** Cities bear given names, so one such word counts only where a person is addressed or spoken of. */
const PERSONAL_LEAD =
  /(?:\b(?:hi|hello|dear|thanks|you|am|I['’]m|is|with|by|ask|tell|call|friend|wife|husband|son|daughter),? |^)$/i;
const HANDLE = /\b([a-z]{2,20})[._]([a-z]{2,20})[._]?\d{2,8}\b/g;
const ON_TICKET = /\b([A-Z]{2,20})\/([A-Z]{2,20})\b/g;
const NUMBERED = /\b\d{1,5}(?: \p{Lu}[\p{L}]{1,20}){2,4}/gu;

function namesPerson({ 1: first = '', 2: second, index, input }: RegExpExecArray, key: string): boolean {
  if (!isGivenName(first)) return false;
  if (second !== undefined) return isListed(second.trim(), /Name$/) || isUnknown(second.trim());
  return (index > 0 || /name/i.test(key)) && PERSONAL_LEAD.test(input.slice(Math.max(0, index - 12), index));
}

export const people: Scanner = {
  name: 'compromise',
  scan: (text, key) => [
    ...spansOf(text, CAPITALISED, (match) => (namesPerson(match, key) ? 'name' : undefined)),
    ...spansOf(text, HANDLE, ([, first = '', second = '']) =>
      isGivenName(first) || isListed(second, /^LastName$/) ? 'account' : undefined,
    ),
    ...spansOf(text, ON_TICKET, ([, surname = '', given = '']) =>
      isGivenName(given) && (isListed(surname, /Name$/) || isUnknown(surname.toLowerCase())) ? 'name' : undefined,
    ),
    ...spansOf(text, NUMBERED, ([excerpt]) => (isAddress(excerpt) ? 'address' : undefined)),
  ],
};
