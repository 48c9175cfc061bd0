// The audit's own walk through a record. It shares no code with the filter's, so a field that one skips the other reads.
import { tryJson } from '../../lib/domain/json.ts';
import { MAX_NESTING } from '../../lib/domain/limits.ts';

export interface Leaf {
  readonly text: string;
  /** The key that the text stands under, or empty. */
  readonly key: string;
  /** Keys and positions from the root. */
  readonly path: readonly (string | number)[];
  readonly isKey: boolean;
}

const parsed = (text: string): unknown => (/^\s*[[{]/.test(text) ? tryJson(text) : undefined);

/** Every key, string and number, those of JSON inside strings included. */
export function leavesOf(value: unknown, path: Leaf['path'] = [], key = '', leaves: Leaf[] = []): Leaf[] {
  if (path.length > 2 * MAX_NESTING) return leaves;
  const inner = (typeof value === 'string' && parsed(value)) || value;
  if (Array.isArray(inner)) {
    for (const [index, item] of inner.entries()) leavesOf(item, [...path, index], key, leaves);
  } else if (typeof inner === 'object' && inner !== null) {
    for (const [name, item] of Object.entries(inner)) {
      leaves.push({ text: name, key: '', path, isKey: true });
      leavesOf(item, [...path, name], name, leaves);
    }
  } else if (typeof inner === 'string' || typeof inner === 'number') {
    leaves.push({ text: String(inner), key, path, isKey: false });
  }
  return leaves;
}

/** A path such as `messages[3].content.address`. A key that may itself be personal is shown as `*`. */
export function placeOf({ path, isKey }: Leaf, suspectKeys: ReadonlySet<string>): string {
  const steps = path.map((step) => {
    if (typeof step === 'number') return `[${step}]`;
    return /^[a-z][A-Za-z_]{0,40}\d?$/.test(step) && !suspectKeys.has(step) ? `.${step}` : '.*';
  });
  return `${steps.join('')}${isKey ? '.(a key)' : ''}`.replace(/^\./, '');
}
