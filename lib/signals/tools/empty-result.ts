import { isObject, tryJson } from '../../domain/json.ts';
import { has } from '../phrases/finder.ts';
import type { Call } from '../run.ts';
import { NOTICE_LENGTH, phrasesInResult } from './result-words.ts';

/** An empty list, beside nothing but counts, flags and the query. */
function holdsNothing(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(holdsNothing);
  if (!isObject(value)) return value === null;
  const inner = Object.values(value).filter((item) => typeof item === 'object');
  return inner.every(holdsNothing) && (inner.some(Array.isArray) || inner.length === Object.keys(value).length);
}

export function foundNothing({ result, kind }: Call): boolean {
  if (!result || result.failed || kind.change || result.text.length > NOTICE_LENGTH) return false;
  const text = result.text.trim();
  if (text === '' || text === 'null' || text === 'None') return kind.searches;
  if (/^[[{]/.test(text) && holdsNothing(tryJson(text))) return true;
  return text.includes(' ') && has(phrasesInResult(text), 'nothingFound');
}
