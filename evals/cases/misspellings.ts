import { type Case, caseShape, contextShape, expectedShape, originShape } from '../../lib/domain/case.ts';
import type { Finding, Path } from './finding.ts';

/** Whether dropping at most one letter from each makes them equal: a letter added, lost, changed or swapped. */
function nearlyEqual(a: string, b: string): boolean {
  const shortened = (word: string): string[] => [
    word,
    ...[...word].map((_, i) => word.slice(0, i) + word.slice(i + 1)),
  ];
  if (Math.abs(a.length - b.length) > 1 || b.length < 5) return false;
  const forms = new Set(shortened(a));
  return shortened(b).some((form) => forms.has(form));
}

/** Unknown fields are kept, so `must_mentions` would otherwise enforce nothing, in silence. */
export function misspellingFindings(content: Case): Finding[] {
  const parts: [Path, object, object][] = [
    [[], content, caseShape],
    [['origin'], content.origin, originShape],
    [['context'], content.context, contextShape],
    [['expected'], content.expected, expectedShape],
  ];
  return parts.flatMap(([path, given, shape]) =>
    Object.keys(given).flatMap((key): Finding[] => {
      const meant = key in shape ? undefined : Object.keys(shape).find((known) => nearlyEqual(key, known));
      return meant ? [{ level: 'incomplete', path: [...path, key], cause: `unknown key; did you mean ${meant}?` }] : [];
    }),
  );
}
