// Believable values in the format of real ones, each with a mark that tells it from a real one without any key.

import { formatPseudonym } from '../../domain/pseudonym.ts';
import { digitsOf, ibanRemainder, passesLuhn } from '../checksums.ts';
import { MONTHS } from '../spellings.ts';
import { MASK } from '../text/spans.ts';
import { codeLike, isCheckedCode } from './checked-codes.ts';
import { INVENTED_FORM, inventWord, isInvented, pick } from './invented-words.ts';

const INVENTED = new RegExp(
  String.raw`(?:\d{3} (?=[a-z]+ Street)|https://)?(${INVENTED_FORM})(?: Street|@example\.com|\.example/)?`,
  'gi',
);
/** Address ranges that are set aside for tests, and years in which no living person was born. */
const RESERVED = /^(?:198\.1[89]\.\d+\.\d+|2001:db8:5::[\da-f:]+|(?:.{0,16}\D)?18[5-9]\d(?:\d{4}|[-/.].{3,24})?)$/;

export function maskSynthetic(text: string): string {
  return text.replace(INVENTED, (whole, word: string) => (isInvented(word) ? MASK.repeat(whole.length) : whole));
}

const CODE = /(?<![\w+(.:@/-])[+(]{0,2}\w[\w.:@/-]{0,80}(?:\)? \(?\d[\w-]{0,16}){0,7}(?<![.:/-])/g;

/** The text with a redaction mark in place of each synthetic value. */
export function markSynthetic(text: string): string {
  const mark = formatPseudonym('value');
  const isMade = (code: string): boolean => /\d/.test(code) && isSynthetic(code, 'birthdate');
  return maskSynthetic(text)
    .replace(/\cA+/g, mark)
    .replace(CODE, (code) => (isMade(code) ? mark : code.replace(/\S+/g, (part) => (isMade(part) ? mark : part))));
}

export function isSynthetic(value: string, category: string): boolean {
  return ((category === 'ip' || category === 'birthdate') && RESERVED.test(value)) || isCheckedCode(value);
}

function inCaseOf(original: string, word: string): string {
  if (original === original.toLowerCase()) return word;
  return original.length > 1 && original === original.toUpperCase()
    ? word.toUpperCase()
    : word.replace(/^./, (first) => first.toUpperCase());
}

/** `dateLike` keeps all but the numbers and the month, so nothing else may stand in the value. */
const ONLY_A_DATE = new RegExp(
  `^(?:[\\d ,./:+TZ-]|st|nd|rd|th|of|the|day|${MONTHS.map((month) => `${month.slice(0, 3)}(?:${month.slice(3)})?`).join('|')}){1,64}$`,
  'i',
);

function dateLike(value: string, random: Buffer): string {
  const year = String(1850 + (random.readUInt8(0) % 50));
  const small = (old: string, index: number): string =>
    String(1 + (random.readUInt8(index) % 12)).padStart(old.length, '0');
  if (/^\d{8}$/.test(value)) return year + small('00', 1) + small('00', 2);
  let part = 0;
  return (
    /\d{4}/.test(value)
      ? value
      : value.replace(/(?<=[-/.]|\d \d\d? )\d\d$|(?<=\D)$|(?<= \d\d?)$/, (old) => (old ? year : ` ${year}`))
  )
    .replace(/(?<=\d)(?:st|nd|rd|th)/, '')
    .replace(/\d+/g, (old) => (old.length === 4 ? year : small(old, ++part % 8)))
    .replace(/^[a-z]{3,}|(?<=[ -])[a-z]{3,}/i, (old) =>
      pick(MONTHS, random[9]).slice(0, old.length > 3 ? undefined : 3),
    );
}

function keepsChecksum(original: string, made: string, category: string): boolean {
  if (category === 'card' && digitsOf(original).length > 12)
    return made[0] === original[0] && passesLuhn(digitsOf(made));
  if (/^[A-Z]{2}\d\d.{11}/.test(original)) return ibanRemainder(made.replace(/\W/g, '')) === 1;
  if (category === 'phone' && digitsOf(original).length >= 10 && /[01]/.test(digitsOf(made).at(-10) as string))
    return false;
  return made[0] !== '0' || original[0] === '0';
}

/** A number among words is later found without them, and by itself would not bear the mark of the whole. */
const HAS_WORD = /(?:^| )\p{Ll}{3,} | \p{Ll}{3,}$/u;

/** One try at a value. Undefined asks for another, with other random bytes. */
export function synthesise(value: string, category: string, random: Buffer): string | undefined {
  const word = inventWord(random);
  let made: string;
  if (category === 'email') made = `${word}@example.com`;
  else if (category === 'url') made = `https://${word}.example/`;
  else if (category === 'birthdate' && ONLY_A_DATE.test(value)) made = dateLike(value, random);
  else if (category === 'ip' && value.includes('.'))
    made = `198.${18 + (random.readUInt8(0) % 2)}.${random[1]}.${random[2]}`;
  else if (category === 'ip' && !/^(?:\w\w[:-]){5}\w\w$/.test(value))
    made = `2001:db8:5::${random.toString('hex', 0, 2)}:${random.toString('hex', 2, 4)}`;
  else if (category === 'name' || !/\d/.test(value)) made = inCaseOf(value, word);
  else if (category === 'address' && /\p{Ll}{3}/u.test(value) && !/^(?:Suite|Apt\.?|Unit|Flat) \d{3,}$/.test(value)) {
    made = `${100 + (random.readUInt16LE(10) % 900)} ${inCaseOf('Street', word)} Street`;
  } else {
    if (HAS_WORD.test(value)) return undefined;
    made = codeLike(value, random);
    if (!keepsChecksum(value, made, category)) return undefined;
  }
  return made !== value && (isSynthetic(made, category) || /^\cA+$/.test(maskSynthetic(made))) ? made : undefined;
}
