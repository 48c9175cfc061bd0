import { cosine } from '../../lib/inference/embedder.ts';

export function addTo(sum: Float32Array, vector: Float32Array, weight = 1): void {
  for (let at = 0; at < vector.length; at++) (sum[at] as number) += (vector[at] as number) * weight;
}

/** In place. A vector of zeros stays as it is. */
export function scaleTo(vector: Float32Array, length = 1): Float32Array {
  const factor = length / (Math.sqrt(cosine(vector, vector)) || 1);
  for (let at = 0; at < vector.length; at++) (vector[at] as number) *= factor;
  return vector;
}

export function sumOfVectors(vectors: readonly Float32Array[]): Float32Array {
  const sum = new Float32Array(vectors[0]?.length ?? 0);
  for (const vector of vectors) addTo(sum, vector);
  return sum;
}

/** Keeps the direction, at one byte a number. */
export function packVector(vector: Float32Array): string {
  const largest = Math.max(...vector.map(Math.abs));
  return Buffer.from(Int8Array.from(vector, (value) => Math.round((value / largest) * 127)).buffer).toString('base64');
}

/** Of length 1. */
export function unpackVector(packed: string): Float32Array {
  return scaleTo(new Float32Array(new Int8Array(Buffer.from(packed, 'base64'))));
}

/**
 * The dot product of `vector` with each of the others. Nearly all the time of grouping is spent here. Taking four at once
 * about halves it, and most columns of words are zero, so those are skipped.
 */
export function similarities(vector: Float32Array, others: readonly Float32Array[]): Float32Array {
  const count = others.length;
  const result = new Float32Array(count);
  const used: number[] = [];
  for (let at = 0; at < vector.length; at++) if (vector[at] !== 0) used.push(at);
  let next = 0;
  for (; next + 4 <= count; next += 4) {
    const a = others[next] as Float32Array;
    const b = others[next + 1] as Float32Array;
    const c = others[next + 2] as Float32Array;
    const d = others[next + 3] as Float32Array;
    let [withA, withB, withC, withD] = [0, 0, 0, 0];
    for (let place = 0; place < used.length; place++) {
      const at = used[place] as number;
      const value = vector[at] as number;
      withA += value * (a[at] as number);
      withB += value * (b[at] as number);
      withC += value * (c[at] as number);
      withD += value * (d[at] as number);
    }
    result[next] = withA;
    result[next + 1] = withB;
    result[next + 2] = withC;
    result[next + 3] = withD;
  }
  for (; next < count; next++) result[next] = cosine(vector, others[next] as Float32Array);
  return result;
}

/** The index of the highest value, or -1 if none reaches `least`. */
export function highest(values: Float32Array, least: number): number {
  let best = 0;
  for (let at = 1; at < values.length; at++) if ((values[at] as number) > (values[best] as number)) best = at;
  return (values[best] as number) >= least ? best : -1;
}

/** The index of the most similar centre, or -1 if none reaches `least`. */
export function nearest(vector: Float32Array, centres: readonly Float32Array[], least: number): number {
  return highest(similarities(vector, centres), least);
}
