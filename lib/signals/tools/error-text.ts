// Errors that a tool gives as plain text or as markup.
import { vocabulary } from '../languages/index.ts';
import { endsOf } from '../phrases/words.ts';
import type { Call } from '../run.ts';
import { NOTICE_LENGTH, phrasesInResult } from './result-words.ts';

const ERROR = `(?:${vocabulary('errorFields').join('|')}|fatal|panic)`;
const REASON =
  'bad (?:request|gateway)|unauthori[sz]ed|forbidden|not (?:found|allowed|implemented)|conflict|too many|unprocessable|' +
  'internal|(?:service )?(?:temporarily )?unavailable|(?:gateway|request) time|(?:client|server) error|error|payment req';

const OPENS = new RegExp(
  [
    `(?:\\w{1,12} )?${ERROR}\\]? ?(?:[:!\\]]|[-–] |\\.?$)(?! ?(?:0|none|null|false|no(?! \\w))\\b)`,
    `\\[${ERROR}\\]`,
    `(?:\\w{1,12} )?${ERROR} (?:code:? )?[-(#]?\\d{3,5}\\b(?! (?:means|is|indicates))`,
    `(?:https?(?:/[\\d.]+)?|status(?: code)?)[: ]{1,3}[45]\\d\\d\\b`,
    `[45]\\d\\d[-: ]{1,3}(?:${REASON})`,
    '(?:status|result|state) ?[:=] ?(?:error|fail)',
    'response \\[[45]\\d\\d',
    '[-\\d]{10}[T ][\\d:.,Z]{8,16} \\[?(?:error|fatal)\\b[^\\n]*$',
    'traceback \\(most',
    'exception in thread',
    'npm err',
  ]
    .map((source) => `^[^\\w[]{0,6}${source}`)
    .join('|'),
  'i',
);
const TOPIC = '(?:rates?|budgets?|counts?|handling|logs?|reports?|summary|codes|messages|tracking|bars?)\\b';
/** As in "Error fetching the page: no route". "Error rate: 1%" only speaks of errors. */
const OPENS_SENTENCE = new RegExp(`^\\W{0,6}${ERROR} (?!${TOPIC})[^\\n:.]{1,100}(?::|\\.?$)`, 'i');
const EXCEPTION =
  /^\W{0,6}[\w.$]{0,80}(?:[a-zA-Z](?:Error|Exception)|\.errors\.\w+)(?:[:(]|$| at )|^(?:ORA-\d|SQLSTATE)/;
const MARKUP =
  /<(?:\w+:)?(?:fault|\w*_error|error(?:response)?)(?:\s[^<>]{0,200}[^/<>])?>(?!\s*(?:<\/|(?:0|false|none|null)\s*<))|<(?:title|h1)>\s*(?:[45]\d\d |error)|<success>false|<status>(?:error|fail)/i;
const COMMAND =
  /(?:exit(?:ed)?(?: with)?|return|non-zero exit)[ _]?(?:code|status)\W{1,3}[1-9]|\b[1-9]\d* (?:failed|failing)(?:,| in |$|\n)|^(?:FAIL(?:ED)?\b|BUILD FAIL|Traceback \(most|fatal: )|: command not found/im;
/** As compilers and shell programs put it: `main.c:4:1: error: `, `error[E0308]`, `curl: (6) `, `cp: cannot `. */
const DIAGNOSTIC =
  /^(?:[\w./-]{1,80}[:(][\d:,) -]{1,16} ?(?:fatal )?error(?::| [A-Z]{2,3}\d)|error\[\w+\]|make(?:\[\d\])?: \*\*\*|curl: \(\d|[a-z-]{2,12}: (?:cannot|can't|unable to|unrecognized) |npm (?:ERR!|error) |panic: )/m;
const SYSTEM_CODE =
  /\b(?:ECONN[A-Z]+|ETIMEDOUT|ENOTFOUND|ENOENT|EACCES|EHOSTUNREACH|DEADLINE_EXCEEDED|PERMISSION_DENIED)\b|(?:with|returned) (?:status|HTTP)(?: code)? [45]\d\d\b|^❌/;

const SOURCE_CODE = /\) ?\{|=>|\b(?:throw new|raise \w+\(|def \w+\()/;

/** Characters read at each end of a result. */
const READ_LENGTH = 200;

function isErrorNotice(text: string, call: Call): boolean {
  const isShort = text.length <= NOTICE_LENGTH;
  const phrases = phrasesInResult(isShort ? text : (text.slice(0, READ_LENGTH / 2).split('\n')[0] as string));
  const isOneNotice = isShort && text.split('\n', 3).length < 3 && !SOURCE_CODE.test(text);
  if (isOneNotice && (phrases.some(({ kind }) => kind === 'error') || SYSTEM_CODE.test(text))) return true;
  // A search may well find nothing, but a change that finds nothing to change has failed.
  if (phrases.some(({ kind }) => kind === 'nothingFound')) return isOneNotice && !!call.kind.change;
  return phrases.some(({ kind, start }) => kind === 'opensError' && start === 1) && (isShort || text.includes(':'));
}

export function isErrorText(whole: string, call: Call): boolean {
  const text = whole.trim();
  if (!/[a-z]{3}/i.test(text.slice(0, READ_LENGTH))) return false;
  const opening = text.slice(0, READ_LENGTH);
  if (text.startsWith('<') && MARKUP.test(text.slice(0, 3 * READ_LENGTH))) return true;
  if (OPENS.test(opening) || EXCEPTION.test(opening) || OPENS_SENTENCE.test(opening)) return true;
  const ends = endsOf(text, READ_LENGTH);
  return COMMAND.test(ends) || DIAGNOSTIC.test(ends) || isErrorNotice(text, call);
}
