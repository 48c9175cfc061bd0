import { sumOf } from '../domain/collections.ts';

/** Numbers in (0, 1) that depend on the seed alone, from Park and Miller's generator. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

const SHUFFLES = 2000;
/** Besag and Clifford's rule: this many shuffles that are as extreme settle that the p-value is large. */
const ENOUGH = 20;

/**
 * The p-value of a permutation test, on Pearson's statistic, that two samples of categories have one source.
 * It holds for samples of any size, where the chi-squared distribution needs several items in each category.
 */
export function homogeneityTest(first: readonly number[], second: readonly number[]): number {
  const pool = [...first, ...second];
  const totals = new Map<number, number>();
  for (const category of pool) totals.set(category, (totals.get(category) ?? 0) + 1);

  /** Of the first items in the pool. It rises with Pearson's statistic, whose other terms no shuffle changes. */
  function statistic(): number {
    const counts = new Map<number, number>();
    for (const category of pool.slice(0, first.length)) counts.set(category, (counts.get(category) ?? 0) + 1);
    return sumOf([...counts], ([category, count]) => count ** 2 / (totals.get(category) as number));
  }

  const observed = statistic() - 1e-9;
  const random = seeded(20_240_229);
  let asExtreme = 0;
  for (let shuffle = 1; shuffle <= SHUFFLES; shuffle++) {
    for (let i = 0; i < first.length; i++) {
      const j = i + Math.floor(random() * (pool.length - i));
      [pool[i], pool[j]] = [pool[j] as number, pool[i] as number];
    }
    if (statistic() >= observed && ++asExtreme === ENOUGH) return ENOUGH / shuffle;
  }
  return (asExtreme + 1) / (SHUFFLES + 1);
}
