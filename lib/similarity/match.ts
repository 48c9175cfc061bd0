import type { Source } from './corpus.ts';
import { countUpTo } from './word-index.ts';

export const MATCH_KINDS = ['verbatim', 'near', 'paraphrase'] as const;
export type MatchKind = (typeof MATCH_KINDS)[number];

/** Offsets in a text. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** A passage of a corpus that holds a probe, or a distinctive part of it. */
export interface Match {
  readonly kind: MatchKind;
  /** An index into the corpus's sources. */
  readonly source: number;
  readonly inSource: Range;
  readonly inProbe: Range;
}

const LONGEST_QUOTE = 600;
/** A match runs from one content word to another. This much is added on each side to complete its sentence. */
const REACH = 80;

const OPENING = /[^.?!\n"`]*$/;
const CLOSING = /^[^.?!\n"`]*[.?!]?/;
const SYNTAX_AROUND = /^[\s:,=[{("'`]+|["'`][\s,:}\]]*$/g;

/** A matched passage on one line. */
export function quote(text: string, { start, end }: Range): string {
  const before = OPENING.exec(text.slice(Math.max(0, start - REACH), start))?.[0];
  const isClosed = /[.?!\n"`,:}\]]/.test(text.charAt(end - 1));
  const after = isClosed ? '' : CLOSING.exec(text.slice(end, end + REACH))?.[0];
  const passage = `${before}${text.slice(start, Math.min(end, start + 2 * LONGEST_QUOTE))}${after}`
    .replace(/\s+/g, ' ')
    .replace(SYNTAX_AROUND, '')
    .trim();
  return passage.length > LONGEST_QUOTE ? `${passage.slice(0, LONGEST_QUOTE).toWellFormed()}…` : passage;
}

/** Gives the line on which a passage starts. Each source's lines are counted once. */
export function createLineFinder(): (source: Source, passage: Range) => number {
  const breaksOf = new Map<Source, number[]>();
  return (source, { start }) => {
    const breaks = breaksOf.get(source) ?? Array.from(source.text.matchAll(/\n/g), (match) => match.index);
    breaksOf.set(source, breaks);
    return 1 + countUpTo(breaks, start - 1);
  };
}
