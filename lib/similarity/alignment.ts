import type { Probe } from './probe.ts';
import type { Word } from './words.ts';

/** Content words that one edit may skip, on both sides together. */
const WIDEST_GAP = 4;
/** Content words of the corpus that one pseudonym may stand for. */
const WIDEST_PSEUDONYM = 12;
const GAP_PENALTY = 0.5;

/** Content words of a probe that stand in a corpus in the same order. */
export interface Alignment {
  /** Indices into the probe's content words, ascending. */
  readonly matched: readonly number[];
  /** Where each stands in the corpus. */
  readonly positions: readonly number[];
  /** Words between them that only one side has, other than those that a pseudonym stands for. */
  readonly gaps: number;
}

interface Stretch {
  readonly hashes: Int32Array;
  readonly from: number;
  readonly to: number;
}

/** Follows a match in one direction across small gaps, and ends it where it was at its best. */
function extend(probe: Probe, at: number, corpus: Stretch, position: number, step: 1 | -1): Alignment {
  const matched: number[] = [];
  const positions: number[] = [];
  let [gaps, best] = [0, { score: 0, length: 0, gaps: 0 }];
  const score = (): number => matched.length - gaps * GAP_PENALTY;

  function advance(skipped: number, passed: number, gap: number): boolean {
    const [i, j] = [at + step * (skipped + 1), position + step * (passed + 1)];
    if (i < 0 || j < corpus.from || j >= corpus.to || probe.content[i]?.hash !== corpus.hashes[j]) return false;
    matched.push(i);
    positions.push(j);
    [at, position] = [i, j];
    gaps += gap;
    if (score() >= best.score) best = { score: score(), length: matched.length, gaps };
    return true;
  }

  function advanceOverGap(): boolean {
    if (probe.afterPseudonym.has(probe.content[step > 0 ? at + 1 : at] as Word)) {
      for (let passed = 0; passed <= WIDEST_PSEUDONYM; passed++) if (advance(0, passed, 0)) return true;
    }
    for (let gap = 0; gap <= WIDEST_GAP; gap++) {
      for (let skipped = 0; skipped <= gap; skipped++) {
        if (advance(skipped, gap - skipped, gap)) return true;
      }
    }
    return false;
  }

  while (advanceOverGap() && score() > best.score - WIDEST_GAP);
  return { matched: matched.slice(0, best.length), positions: positions.slice(0, best.length), gaps: best.gaps };
}

/** The alignment through content word `at` of the probe, which stands at `position` in the corpus. */
export function align(probe: Probe, at: number, corpus: Stretch, position: number): Alignment {
  const before = extend(probe, at, corpus, position, -1);
  const after = extend(probe, at, corpus, position, 1);
  return {
    matched: before.matched.toReversed().concat(at, after.matched),
    positions: before.positions.toReversed().concat(position, after.positions),
    gaps: before.gaps + after.gaps,
  };
}
