import type { Span } from '../types.ts';

/** Covers pseudonyms while detectors read a text, so that they are neither found again nor taken for cues. */
export const MASK = '\x01';

/**
 * Disjoint spans, in order, that cover exactly what the given ones cover. A span inside another vanishes;
 * of two equal spans the earlier in the list holds.
 */
export function disjoint<Item extends Span>(spans: Item[]): Item[] {
  if (spans.length < 2) return spans;
  if (spans.every((span, index) => index === 0 || (spans[index - 1] as Item).end <= span.start)) return spans;
  const result: Item[] = [];
  let covered = 0;
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (span.end <= covered) continue;
    result.push(span.start < covered ? { ...span, start: covered } : span);
    covered = span.end;
  }
  return result;
}

/** The text with each of the disjoint, ordered spans replaced. */
export function splice<Item extends Pick<Span, 'start' | 'end'>>(
  text: string,
  spans: readonly Item[],
  replacement: (span: Item) => string,
): string {
  let result = '';
  let read = 0;
  for (const span of spans) {
    result += text.slice(read, span.start) + replacement(span);
    read = span.end;
  }
  return result + text.slice(read);
}
