import type { Span } from '../../../lib/privacy/types.ts';

/** Takes the place of each pseudonym in the text that scanners read. */
export const REMOVED = '…';

/**
 * An independent check on the filter. No scanner may use the filter's detectors or lexicon, or it would share their
 * blind spots.
 */
export interface Scanner {
  readonly name: string;
  scan(text: string, key: string): Span[] | Promise<Span[]>;
}

export function spansOf(
  text: string,
  pattern: RegExp,
  categoryOf: (match: RegExpExecArray) => string | undefined,
): Span[] {
  return [...text.matchAll(pattern)].flatMap((match) => {
    const category = categoryOf(match);
    return category === undefined ? [] : { start: match.index, end: match.index + match[0].length, category };
  });
}
