// The user's own patterns and word lists.
import type { PrivacyConfig } from '../config.ts';
import { Phrases, phraseOf } from '../text/phrases.ts';
import type { FlaggedValue } from '../types.ts';
import { type Detector, patternDetector } from './detector.ts';

export function customDetectors({ patterns, words }: PrivacyConfig, flagged: readonly FlaggedValue[]): Detector[] {
  const listed = new Phrases<string>();
  for (const [category, phrases] of Object.entries(words))
    for (const phrase of phrases) listed.add(phraseOf(phrase), category);
  for (const { value, category } of flagged) listed.add(phraseOf(value), category);
  const own = patterns.map(({ category, pattern, ignore_case }) => ({
    category,
    pattern: new RegExp(pattern, ignore_case ? 'dgi' : 'dg'),
  }));
  const wordLists: Detector = {
    name: 'own-words',
    find({ text }, found) {
      for (const { start, end, entry } of listed.find(text)) found.push({ start, end, category: entry });
    },
  };
  const needed = [
    ...(own.length > 0 ? [patternDetector('own-patterns', own)] : []),
    ...(listed.isEmpty ? [] : [wordLists]),
  ];
  return needed.map((detector) => ({ ...detector, readsPlainValues: true }));
}
