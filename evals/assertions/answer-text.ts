import { z } from 'zod';
import { flag, listOf } from '../../lib/domain/fields.ts';
import { plain, type Readings, readingsOf } from '../../lib/formats/answers/readings.ts';
import { namesReasoning } from '../../lib/formats/answers/reasoning.ts';
import type { Observed } from './kind.ts';

/** YAML reads an unquoted order number as a number. */
const phrase = z.union([z.string(), z.number().transform(String)], {
  error: ({ input }) => (input === undefined ? 'is missing' : 'must be text'),
});

export const phraseList = listOf(phrase.refine((text) => text.trim() !== '', 'must not be blank')).refine(
  (list) => list.length > 0,
  'must list something',
);

export const raw = flag.default(false).describe('Check the output as it came, with its reasoning and markup.');

export const phraseFields = { values: phraseList, case_sensitive: flag.default(false), raw };

const readings = new WeakMap<Observed, Readings[]>();

/** A user reads what the agent says between tool calls too, so forbidden text is looked for in all of it. */
export function everythingSaid(observed: Observed): readonly Readings[] {
  const said =
    readings.get(observed) ??
    [...observed.remarks, ...(observed.earlier_answers ?? []), observed.answer].map(readingsOf);
  readings.set(observed, said);
  return said;
}

/** The answer of each turn. */
export function answersOf(observed: Observed): readonly Readings[] {
  return everythingSaid(observed).slice(observed.remarks.length);
}

export function answerOf(observed: Observed): Readings {
  return everythingSaid(observed).at(-1) as Readings;
}

/** Whether a phrase or a pattern is about the very parts that a user is not shown. */
export function namesHiddenParts(text: string): boolean {
  return text.includes('<!--') || namesReasoning(text);
}

/** Markup, code, a path or an address. Rendering would take it apart, so it also counts as it was written. */
const CODE = /[*_`~<>[\]{}\\/|#=@]|&\w+;|\w\(|\w\.[a-z]|^https?\b|^\w+:\S*$/i;
/** One word with a digit or in capitals, such as a key. If forbidden, it counts inside a link's URL too. */
const IDENTIFIER = /^(?:\S*\d\S*|[A-Z-]{4,})$/;

/** Arabic and Hebrew vowel marks, and the stroke that stretches an Arabic word. A word is the same without them. */
const OPTIONAL_MARKS = /\u0640|[\u064B-\u0652\u0670\u0591-\u05BD\u05C1\u05C2\u05C7]/g;

interface Search {
  readonly case_sensitive: boolean;
  readonly raw: boolean;
  readonly forbidden?: boolean;
}

export function finderIn(said: readonly Readings[], search: Search): (value: string) => boolean {
  // Folding through upper case makes ß equal ss, and Turkish İ equal i.
  const cased = (text: string): string =>
    search.case_sensitive ? text : text.toLowerCase().replaceAll('i\u0307', 'i').toUpperCase();
  const fold = (text: string): string => cased(plain(text).replace(OPTIONAL_MARKS, '')).replace(/\s+/g, ' ');
  const joined = (form: keyof Readings): string => said.map((one) => one[form]).join('\n');
  const folded: Partial<Record<keyof Readings, string>> = {};
  const holds = (form: keyof Readings, value: string): boolean => {
    folded[form] ??= fold(joined(form));
    return folded[form].includes(fold(value));
  };
  return (value) => {
    const asWritten = search.raw || namesHiddenParts(value) ? 'raw' : 'written';
    // A case that forbids the long dash must not forbid every hyphen.
    if (!/[\p{L}\p{N}]/u.test(value)) return joined(asWritten).includes(value);
    if (asWritten === 'raw') return holds('raw', value);
    const countsAsWritten = CODE.test(value) || (search.forbidden === true && IDENTIFIER.test(value));
    return holds('shown', value) || (countsAsWritten && holds('written', value));
  };
}

export function quoted(values: readonly string[]): string {
  return values.map((value) => `"${value}"`).join(', ');
}

/** Compiles a pattern while the case is parsed, so that an invalid one is reported before any trial. */
export function compiled(pattern: string, flags: string, context: z.RefinementCtx): RegExp {
  try {
    return new RegExp(pattern, flags);
  } catch {
    context.addIssue({ code: 'custom', path: ['pattern'], message: 'must be a JavaScript regular expression' });
    return z.NEVER;
  }
}
