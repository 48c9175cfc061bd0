import type { PrivacyConfig } from './config.ts';
import { eachMatch } from './detectors/detector.ts';
import { Phrases, phraseOf } from './text/phrases.ts';
import type { FlaggedValue, Span } from './types.ts';

export type AllowList = <Item extends Span>(text: string, spans: Item[]) => Item[];

/**
 * Spares a span only if it lies wholly inside an allowed value: allowing "Paris" does not spare paris@example.com.
 * A value that a person has flagged is never spared.
 */
export function createAllowList(
  { allow, allow_patterns }: PrivacyConfig,
  flagged: readonly FlaggedValue[] = [],
): AllowList {
  const phrases = new Phrases<true>();
  for (const phrase of allow) phrases.add(phraseOf(phrase), true);
  const barred = new Phrases<true>();
  for (const { value } of flagged) barred.add(phraseOf(value), true);
  const patterns = allow_patterns.map((source) => new RegExp(source, 'g'));
  return (text, spans) => {
    if (spans.length === 0 || allow.length + patterns.length === 0) return spans;
    const allowed = new Uint8Array(text.length);
    for (const { start, end } of phrases.find(text)) allowed.fill(1, start, end);
    for (const pattern of patterns)
      eachMatch(pattern, text, (match) => allowed.fill(1, match.index, match.index + match[0].length));
    for (const { start, end } of barred.find(text)) allowed.fill(0, start, end);
    const isSpared = (index: number): boolean => allowed[index] === 1 || !/[\p{L}\p{N}]/u.test(text[index] as string);
    return spans.filter(({ start, end }) => {
      for (let index = start; index < end; index++) if (!isSpared(index)) return true;
      return false;
    });
  };
}
