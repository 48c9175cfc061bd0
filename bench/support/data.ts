import { readFileSync } from 'node:fs';
import { packagePath } from '../../lib/domain/package.ts';

export const sharedPath = (path: string): string => packagePath('../shared', path);

export function parseLines<Row>(text: string): Row[] {
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** A file of the public data, such as `pii/sgd`. */
export function readRows<Row>(name: string): Row[] {
  return parseLines(readFileSync(sharedPath(`data/${name}.jsonl`), 'utf8'));
}

export function readTraces<Trace>(): Trace[] {
  return ['airline', 'retail', 'telecom'].flatMap((name) => readRows<Trace>(`traces/${name}`));
}

export function readTexts(name: string): string[] {
  return readRows<{ text: string }>(`similarity/${name}`).map((row) => row.text);
}

export function spaced<Item>(items: readonly Item[], most: number): Item[] {
  return items.filter((_, index) => index % Math.ceil(items.length / most) === 0);
}
