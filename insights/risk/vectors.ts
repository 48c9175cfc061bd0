// Traces as sparse TF-IDF vectors. All is kept in typed arrays, which cross to a thread as they are.
import { type Profile, VIEW_WEIGHTS, type View, viewOf } from './profile.ts';

export interface Vocabulary {
  /** Hashes, in ascending order. A term's place here is its column. */
  readonly terms: Uint32Array;
  readonly rarity: Float32Array;
}

export type Vector = readonly { readonly column: number; readonly value: number }[];

/** A term that only one trace holds says nothing about any other. */
export function vocabularyOf(profiles: readonly Profile[]): Vocabulary {
  const holders = new Map<number, number>();
  for (const { terms } of profiles) for (const term of terms) holders.set(term, (holders.get(term) ?? 0) + 1);
  const terms = Uint32Array.from(holders.keys())
    .filter((term) => (holders.get(term) ?? 0) > 1)
    .sort();
  const rarityOf = (term: number): number => 1 + Math.log((1 + profiles.length) / (1 + (holders.get(term) ?? 0)));
  return { terms, rarity: Float32Array.from(terms, rarityOf) };
}

function columnOf({ terms }: Vocabulary, term: number): number | undefined {
  let [low, high] = [0, terms.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((terms[middle] as number) < term) low = middle + 1;
    else high = middle;
  }
  return terms[low] === term ? low : undefined;
}

/** Each view is scaled alone, so that its share of a dot product is at most its weight. Other views are left out. */
export function vectorOf(
  vocabulary: Vocabulary,
  { terms, occurrences }: Profile,
  weights: Partial<Record<View, number>> = VIEW_WEIGHTS,
): Vector {
  const entries: { column: number; value: number; view: View }[] = [];
  const squares = new Map<View, number>();
  terms.forEach((term, i) => {
    const view = viewOf(term);
    const column = weights[view] ? columnOf(vocabulary, term) : undefined;
    if (column === undefined) return;
    const value = (1 + Math.log(occurrences[i] as number)) * (vocabulary.rarity[column] as number);
    entries.push({ column, value, view });
    squares.set(view, (squares.get(view) ?? 0) + value * value);
  });
  for (const entry of entries) entry.value *= Math.sqrt((weights[entry.view] ?? 0) / (squares.get(entry.view) ?? 1));
  return entries;
}

/** Many vectors, stored by column, so that a dot product with all of them visits only the terms that they share. */
export interface VectorIndex {
  readonly size: number;
  /** Where each column's entries start in `rows` and `values`. */
  readonly starts: Uint32Array;
  readonly rows: Uint16Array;
  readonly values: Float32Array;
}

export function indexOf(vocabulary: Vocabulary, vectors: readonly Vector[]): VectorIndex {
  const starts = new Uint32Array(vocabulary.terms.length + 1);
  for (const vector of vectors) for (const { column } of vector) (starts[column] as number)++;
  for (let column = 1; column < starts.length; column++) (starts[column] as number) += starts[column - 1] as number;
  const entries = starts.at(-1) ?? 0;
  const [rows, values] = [new Uint16Array(entries), new Float32Array(entries)];
  // Each column is filled from its end, which leaves `starts` at its start.
  for (const [row, vector] of vectors.entries()) {
    for (const { column, value } of vector) {
      const place = --(starts[column] as number);
      rows[place] = row;
      values[place] = value;
    }
  }
  return { size: vectors.length, starts, rows, values };
}

export function dotWithAll({ size, starts, rows, values }: VectorIndex, vector: Vector): Float64Array {
  const products = new Float64Array(size);
  for (const { column, value } of vector) {
    const end = starts[column + 1] as number;
    for (let i = starts[column] as number; i < end; i++) {
      (products[rows[i] as number] as number) += value * (values[i] as number);
    }
  }
  return products;
}
