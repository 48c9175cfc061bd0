// Reduces an error to what it has in common with others of its kind.
import { STATUS_CODES } from 'node:http';
import { isObject, tryJson } from '../../lib/domain/json.ts';
import { PSEUDONYM } from '../../lib/domain/pseudonym.ts';
import { isFailureWord } from './failure-words.ts';

/** Stands for a variable part. */
export const GAP = '…';

const LONGEST_READ = 100_000;
const LONGEST_LINE = 400;
const LONGEST_ERROR = 160;
const DEEPEST = 8;

const CODE_KEY = /^(?:(?:error|err|http|exit|return)_?)?(?:code|status|status_?code|errno)$/i;
const TEXT_KEY =
  /^(?:(?:error|err)_?(?:message|msg|description|type|text|detail)?s?|exception|message|msg|details?|reason|description|title|stderr)$/i;
/** These hold the error where nothing at the top does. */
const WRAPPER_KEY = /^(?:content|text|body|data|result|response|output|fault|type|name)$/i;
const SAYS_NOTHING = /^(?:error|err|failed|fail|failure|false|true|text)?$/i;

const parsed = (text: string): unknown => (/^\s*[[{"]/.test(text) ? tryJson(text) : undefined);

function partsOf(value: unknown, depth: number): string[] {
  if (depth > DEEPEST) return [];
  if (typeof value === 'string') return SAYS_NOTHING.test(value) ? [] : [statementOf(value, depth + 1)];
  if (Array.isArray(value)) return partsOf(value[0], depth + 1);
  if (!isObject(value)) return [];
  const under = (key: RegExp): unknown[] => Object.keys(value).flatMap((name) => (key.test(name) ? [value[name]] : []));
  const codes = under(CODE_KEY).flatMap((code) =>
    typeof code !== 'object' && /^-?[\w-]{0,12}\d$/.test(String(code))
      ? `error code ${code}`
      : partsOf(code, depth + 1),
  );
  const own = under(TEXT_KEY).flatMap((inner) => partsOf(inner, depth + 1));
  return [...codes, ...(own.length > 0 ? own : under(WRAPPER_KEY).flatMap((inner) => partsOf(inner, depth + 1)))];
}

/** The one line that says what went wrong, from JSON, a stack trace, a page or plain text. */
function statementOf(whole: string, depth = 0): string {
  const text = whole.slice(0, LONGEST_READ);
  const parts = [...new Set(partsOf(parsed(text), depth))];
  if (parts.length > 0) return parts.join(': ');
  const brace = text.indexOf('{');
  const body = brace > 0 ? partsOf(parsed(text.slice(brace)), depth) : [];
  if (body.length > 0) return `${text.slice(0, brace).trim()} ${body.join(': ')}`;
  const lines = (/<title>([^<]+)</i.exec(text)?.[1] ?? text.replace(/<\/?[a-z_]{2,20}>/gi, '\n'))
    .split('\n')
    .filter((line) => line.trim() !== '');
  if (text.includes('Traceback (most recent call last)')) return lines.findLast((line) => /^\S/.test(line)) ?? '';
  const [first = '', second = ''] = lines;
  const isHeading = /(?::|^error|\bcode:? \d+)\s*$/i.test(first.slice(0, LONGEST_LINE));
  return isHeading ? `${first} ${second}` : first;
}

const CODE_CUE = /(?:\b(?:error|err|status|exit|response|return)[ _]?code|\berrno|\bsqlstate|\bexit status)\W{0,3}$/i;
const STATUS_CUE =
  /(?:^|\b(?:https?(?:\/[\d.]+)?|status|code|\w*error|failed(?: with)?|returned|responded(?: with)?|answered|api|upstream|server|gateway|backend))\W{0,3}$/i;
/** These come before an amount as often as before a status, so the error must also speak of a request. */
const WEAK_CUE = /(?:\b(?:got|with|received)|\()\W{0,3}$/i;
const OF_A_REQUEST = /\b(?:http|request|response|status|server|service|api|upstream|gateway)\b/i;
const VENDOR_CODE = /^(?:E|ERR|ERROR|ORA)[-_]?\d{2,6}$/;
const OF_AN_AMOUNT =
  /^ (?:usd|eur|gbp|dollars|euros|ms|[kmg]b|kg|(?:item|unit|byte|token|character|row|second|minute)s|exceeds|is)\b/i;

/** A number such as the 503 of `HTTP 503` names the failure. One such as that of `order 503` does not. */
function isCode(token: string, before: string, after: string): boolean {
  if (CODE_CUE.test(before) || (VENDOR_CODE.test(token) && /(?:^|error|[[(:])\s*$/i.test(before))) return true;
  const phrase = /^[45]\d\d$/.test(token) && STATUS_CODES[token];
  if (!phrase || OF_AN_AMOUNT.test(after)) return false;
  if (STATUS_CUE.test(before) || (WEAK_CUE.test(before) && OF_A_REQUEST.test(before + after))) return true;
  // Anything with the number 404 can be "not found", so there the phrase says nothing.
  return token !== '404' && `${before.slice(-40)} ${after}`.toLowerCase().includes(phrase.toLowerCase());
}

const ADDRESS =
  /\b[a-z]+:\/\/\S+|[\w.+-]+@[\w.-]+|(?<![\w/])(?:[a-z]:\\|\.{0,2}\/)[^\s'"`,;:]+|[\w.-]+(?:\/[\w.-]+){2,}|[\w/-]+\.(?:[a-z]{2,4}|xlsx|internal|local)\b(?![.(])/gi;
const QUOTED = /(?<![\p{L}\d])(?:'([^']*)'|"([^"]*)"|`([^`]*)`|“([^”]*)”|‘([^’]*)’|«([^»]*)»)(?![\p{L}\d])(:?)/gu;
const WITH_DIGITS = /[$€£#]?[\p{Script=Latin}\d_]+(?:[-.:,/+][\p{Script=Latin}\d_]+)*%?/gu;
/** A capital in the middle of a sentence, unless it names what is wrong, as in `invalid IBAN`. */
const NAME = /(?<=[\p{L}\d…,] )(?<!(?:[Ii]nvalid|[Mm]issing|[Mm]alformed|[Ee]xpired|[Bb]ad) )\p{Lu}[\p{L}\p{M}_'’-]*/gu;
/** What is left of a name such as `Anna de Vries` or `Tom Long`, and of a duration, once the rest is a gap. */
const REST_OF_A_VALUE = /\b(?:de|van|von|der|da|di|bin) (?=…)|(?<=…) (?:Long|(?:second|minute|hour|day)s?)\b/g;
const GERMAN = /\b(?:nicht|keine?|ungültig\w*|fehler|wurde)\b/i;
const PREAMBLE =
  /^(?:\W*(?:tool[ _]?)?(?:error|exception|failed|failure|fehler|erreur)(?: executing tool \S+)?\s*[:\]-]\s*)+/i;

/** A quoted sentence about a failure is the error itself, as in `ToolError('rate limit reached')`. */
function withoutQuotedValues(text: string): string {
  return text.replace(QUOTED, (quoted: string) => {
    const inner = quoted.replace(/:$/, '').slice(1, -1);
    if (quoted.endsWith(':') && (TEXT_KEY.test(inner) || CODE_KEY.test(inner))) return `${inner}:`;
    const words = inner.toLowerCase().split(/[\s_]+/);
    const isSentence = words.length > 1 && words.some(isFailureWord);
    return (isSentence ? inner : GAP) + (quoted.endsWith(':') ? ':' : '');
  });
}

function withoutNumbers(text: string): string {
  return text.replace(WITH_DIGITS, (token: string, at: number) => {
    if (!/\d/.test(token)) return token;
    const end = at + token.length;
    return isCode(token, text.slice(0, at), text.slice(end, end + 30)) ? token : GAP;
  });
}

/** A constant such as `CARD_STOLEN` is the name of the error. */
const isTelling = (name: string): boolean => isFailureWord(name.toLowerCase()) || /^[A-Z]+(?:_[A-Z]+)+$/.test(name);

/** `Error: flight HAT030 not available on 2024-05-13` gives `flight … not available on …`. */
export function errorText(result: string): string {
  const line = statementOf(result).slice(0, LONGEST_LINE).replace(/\s+/g, ' ').trim().replace(PREAMBLE, '');
  const plain = withoutNumbers(withoutQuotedValues(line.replace(PSEUDONYM, GAP).replace(ADDRESS, GAP)));
  // German gives every noun a capital, and some systems give every word one.
  const hasNames = !GERMAN.test(plain) && /(?:^|\s)\p{Ll}/u.test(plain);
  const unnamed = hasNames ? plain.replace(NAME, (name) => (isTelling(name) ? name : GAP)) : plain;
  return joinGaps(unnamed.replace(REST_OF_A_VALUE, ''))
    .replace(/error code (?=-?\w*\d)/g, '')
    .slice(0, LONGEST_ERROR)
    .replace(/[\s.:]+$/, '');
}

export function joinGaps(text: string): string {
  return text.replace(/…(?:[\s,/_-]*…)+/g, GAP);
}

/** Scripts without spaces are read character by character. */
export const WORD = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]|[\p{L}\p{M}\d_]+(?:'t)?/gu;

/** One form for `Item` and `items`. All digits that are left belong to codes. */
export function stem(word: string): string {
  const lower = word.toLowerCase();
  if (/\d/.test(lower)) return `#${lower}`;
  return isFailureWord(lower) ? lower : lower.replace(/(?<=...)s$/, '');
}

export function stemsOf(text: string): string[] {
  return (text.match(WORD) ?? []).map(stem);
}
